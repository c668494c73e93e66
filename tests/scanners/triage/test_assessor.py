import pytest

from scanners.triage.assessor import assess
from scanners.triage.criteria import DEFAULTS, parse_criteria
from tests.scanners.triage.asks import SHOP, reading


def assessed(text, files=SHOP, criteria=DEFAULTS):
    return assess(reading(text, files), criteria)


def test_the_simple_example():
    result = assessed("Update button color in settings page")
    assert (result.complexity, result.services_affected, result.risk_level) == ("simple", ("frontend",), "low")
    assert (len(result.phases), result.token_budget, result.agent_sequence) == (3, 15_000, ("frontend-development",))


def test_the_standard_example():
    result = assessed("Add user profile editing with avatar upload")
    assert (result.complexity, result.risk_level, result.integration_complexity) == ("standard", "medium", "medium")
    assert result.services_affected == ("backend", "frontend", "database")
    assert (len(result.phases), result.token_budget, result.recommended_workflow) == (6, 50_000, "feature-development")
    assert 5 <= result.estimated_files <= 8
    assert result.agent_sequence == (
        "orchestrator",
        "backend-development",
        "frontend-development",
        "testing-specialist",
    )


def test_the_complex_example():
    result = assessed("Implement OAuth2 authentication with Google and GitHub")
    assert (result.complexity, result.risk_level, result.integration_complexity) == ("complex", "high", "high")
    assert result.services_affected == ("backend", "frontend", "database", "cache")
    assert (len(result.phases), result.token_budget) == (9, 150_000)
    assert result.estimated_files >= 15
    assert {"security-auditor", "database-specialist", "qa-specialist"} < set(result.agent_sequence)


@pytest.mark.parametrize(
    ("text", "level", "workflow"),
    [
        ("Fix a small bug in the login form", "simple", "bug-fix"),
        ("The OAuth button is misaligned on the login page", "simple", "bug-fix"),
        ("Fix a typo in the payment docs", "simple", "bug-fix"),
        ("Add a test for the SAML parser", "simple", "feature-development"),
        ("Increase the authentication timeout", "simple", "feature-development"),
        ("Document how database migrations are run", "simple", "feature-development"),
        ("Add an endpoint that lists a team's orders", "standard", "feature-development"),
        ("Add a nickname column to the users table", "standard", "feature-development"),
        ("Integrate Slack notifications", "standard", "api-integration"),
        ("Speed up the order search", "standard", "performance-optimization"),
        ("Refactor the cart component", "standard", "code-refactoring"),
        ("Fix XSS in comments", "standard", "security-audit"),
        ("Customers are charged twice", "standard", "bug-fix"),
        ("Move user data to a new database schema", "complex", "data-migration"),
        ("The whole page goes blank for all users, which is a bug", "simple", "bug-fix"),
        ("Update authentication to use SAML", "complex", "security-audit"),
        ("Take payments through Stripe", "complex", "api-integration"),
        ("Migrate all orders from MongoDB to PostgreSQL", "complex", "data-migration"),
        ("Introduce role-based access control", "complex", "security-audit"),
        ("Split the monolith into services", "complex", "code-refactoring"),
    ],
)
def test_tasks_in_other_words(text, level, workflow):
    result = assessed(text)
    assert (result.complexity, result.recommended_workflow) == (level, workflow)


def test_a_rename_counts_the_real_users():
    users = {f"shop/m{n}.py": "from shop.prices import gross_price\ngross_price(1)\n" for n in range(3)}
    result = assessed("Rename `gross_price`", SHOP | users)
    assert (result.estimated_files, result.complexity, result.named_files[0]) == (5, "standard", "shop/prices.py")


def test_removing_a_models_field_changes_the_schema():
    result = assessed("Remove `fax_number`", {"shop/models.py": "class Site(Model):\n    fax_number = Text()\n"})
    assert (result.recommended_workflow, "database" in result.services_affected) == ("data-migration", True)


def test_confidence_follows_clarity():
    texts = ("Fix rounding in shop/prices.py", "Add an export of orders", "Make it better")
    assert [assessed(text).clarity for text in texts] == ["high", "medium", "low"]
    assert [assessed(text).confidence for text in texts] == [0.9, 0.75, 0.55]


def test_criteria_can_be_overridden():
    criteria = parse_criteria(b'{"risks": {"safety": ["dosage"]}, "levels": {"complex": {"token_budget": 9}}}')
    result = assessed("Add dosage limits", criteria=criteria)
    assert (result.complexity, result.token_budget, len(result.phases)) == ("complex", 9, 9)


@pytest.mark.parametrize("content", [b"{", b"[]", b'{"risk": {}}', b'{"trivial": [1]}', b'{"version": 2}'])
def test_mistakes_name_the_file(content):
    with pytest.raises(ValueError, match=r"complexity-config\.json"):
        parse_criteria(content)


@pytest.mark.parametrize(
    ("text", "breaks"),
    [("Rename `gross_price` to `gross`", True), ("Remove `gross_price`", True), ("Simplify `gross_price`", False)],
)
def test_tests_count_when_the_name_that_they_use_goes(text, breaks):
    result = assessed(text, SHOP | {"tests/test_prices.py": "from shop.prices import gross_price\n"})
    assert ("tests/test_prices.py" in result.named_files, result.services_affected) == (breaks, ("backend",))


@pytest.mark.parametrize("text", ["Rename `gross_price` to `gross`", "Remove `gross_price`"])
def test_tests_that_follow_a_change_do_not_raise_its_level(text):
    tests = {f"tests/test_prices_{number}.py": "from shop.prices import gross_price\n" for number in range(12)}
    untested, tested = assessed(text, SHOP), assessed(text, SHOP | tests)
    assert (tested.complexity, tested.estimated_files) == (untested.complexity, untested.estimated_files + 12)
    assert "besides 12 test files to update" in tested.rationale


@pytest.mark.parametrize(
    "text",
    [
        "Delete all customer rows from the production database",
        "Drop the orders table",
        "Truncate the audit table in production",
        "Purge inactive accounts older than a year",
        "Wipe the staging database",
        "Remove duplicate records from the db",
        "Delete the old backups",
        "Update all prices in the production database",
    ],
)
def test_destroying_stored_data_is_a_high_risk(text):
    result = assessed(text)
    assert (result.risk_level, result.recommended_workflow) == ("high", "data-migration")
    assert "data loss" in result.rationale and "database" in result.services_affected


@pytest.mark.parametrize(
    "text",
    [
        "Remove the empty rows from the orders page",
        "Drop support for the SQLite database",
        "Remove the database dependency",
        "Delete all rows button does nothing",
        "Truncate long titles in the table",
        "Reset the test database",
        "Truncate long table entries",
        "Remove all users from the team dropdown",
        "Clear all entries in the search box",
        "Document how to wipe the database",
    ],
)
def test_other_removals_are_not(text):
    assert assessed(text).risk_level != "high"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Fix typo in README", ("README.md",)),
        ("Update the README", ("README.md",)),
        ("Explain payments in docs/guide.md", ("docs/guide.md",)),
        ("Document `gross_price`", ()),
        ("Fix a broken link in the API docs", ()),
    ],
)
def test_documentation_is_one_file_and_no_service(text, named):
    result = assessed(text, SHOP | {"README.md": "Shop", "docs/guide.md": "Guide"})
    assert (result.estimated_files, result.services_affected, result.named_files) == (1, (), named)
    assert (result.complexity, result.agent_sequence) == ("simple", ("documentation-specialist",))


@pytest.mark.parametrize("text", ["Document upload fails with 500", "Add OAuth login to the API docs"])
def test_a_mention_of_documents_may_still_be_about_code(text):
    assert assessed(text).services_affected


def test_a_projects_own_noun_is_no_cue():
    files = {f"app/document_{part}.py": "def sign(): ..." for part in ("list", "signing", "store", "share")}
    assert assessed("Document signing link expires early", files).services_affected
    assert assessed("Document signing link expires early").agent_sequence == ("documentation-specialist",)


def test_files_are_counted_where_the_words_lead():
    files = SHOP | {f"shop/{name}.py": "def retry_webhook(): ..." for name in ("orders", "refunds", "stock", "users")}
    wide, narrow = (assessed(text, files) for text in ("Webhook retry fails", "The cart total is wrong"))
    assert (wide.estimated_files, wide.complexity, narrow.complexity) == (4, "standard", "simple")
