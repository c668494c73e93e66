"""RC-1, RC-2 and RC-3 read the same walks, and one walk gets one row."""

from tests.scanners.classes.apps import python_job
from tests.snippets import assert_marks

MODELS = """
from django.db import models

class Folder(models.Model):
    parent = models.ForeignKey("self", null=True, related_name="children", on_delete=models.CASCADE)
"""
MOVE = """
from rest_framework.decorators import api_view
from .models import Folder

@api_view(["POST"])
def move(request, pk):
    folder = Folder.objects.get(pk=pk)
    folder.parent_id = request.data["parent"]
    folder.save()
urlpatterns = []
"""


def django_app(code, models=MODELS, writer=MOVE):
    head = (
        "from celery import shared_task\nfrom rest_framework.decorators import api_view\nfrom .models import Folder\n"
    )
    return assert_marks({"drive/models.py": models, "drive/moves.py": writer, "drive/views.py": head + code})


CLIMB = """
@api_view(["GET"])
def top(request, pk):
    folder = Folder.objects.get(pk=pk)
    while folder.parent_id:  # want RC-2 {}
        folder = folder.parent
"""


def test_a_parent_chain_with_an_unchecked_write():
    django_app(CLIMB.format("high"))


def test_a_parent_chain_that_no_request_was_seen_to_write():
    django_app(CLIMB.format("unconfirmed"), writer="urlpatterns = []\n")


def test_a_parent_that_a_model_serializer_writes():
    writer = """
from rest_framework import serializers
from .models import Folder
class FolderSerializer(serializers.ModelSerializer):
    class Meta:
        model = Folder
        fields = ["id", "parent"]

urlpatterns = []
"""
    django_app(CLIMB.format("high"), writer=writer)


def test_a_cycle_validator_or_a_tree_library_is_a_control():
    validated = (
        MODELS
        + """
    def clean(self):
        if self.parent in self.get_descendants():
            raise ValidationError("This would make a cycle")
"""
    )
    django_app(CLIMB.format("hardening"), models=validated)
    tree = MODELS.replace("from django", "from mptt.models import MPTTModel\nfrom django").replace(
        "(models.Model)", "(MPTTModel)"
    )
    django_app(CLIMB.format("refuted"), models=tree)


def test_guards_that_work():
    django_app("""
@api_view(["GET"])
def top(request, pk):
    folder, seen, hops = Folder.objects.get(pk=pk), set(), 0
    while folder.parent_id and folder.id not in seen:
        seen.add(folder.id)
        folder = folder.parent
    while folder.parent_id:
        hops += 1
        if hops > 30:
            break
        folder = folder.parent
    for _ in range(30):
        folder = folder.parent
    return size(folder, 0)

def size(folder, depth):
    if depth > 20:
        raise ValueError
    return sum(size(child, depth + 1) for child in folder.children.all())
""")


def test_guards_that_fail():
    django_app("""
@api_view(["GET"])
def view(request, pk):
    folder = start = Folder.objects.get(pk=pk)
    late(folder, set())
    unread(folder, set())
    unpassed(folder)
    while folder.parent:  # want RC-2
        folder = folder.parent
        if folder == start:
            break

def late(folder, seen):
    if folder.id in seen:
        return
    late(folder.parent, seen)  # want RC-2
    seen.add(folder.id)

def unread(folder, seen):
    seen.add(folder.id)
    unread(folder.parent, seen)  # want RC-2

def unpassed(folder, seen=None):
    seen = seen or set()
    if folder.id in seen:
        return
    seen.add(folder.id)
    unpassed(folder.parent)  # want RC-2
""")


def test_a_method_or_property_that_calls_itself_on_its_parent():
    models = (
        MODELS
        + """
    @property
    def path(self):
        return f"{self.parent.path}/{self.name}" if self.parent else self.name  # want RC-2

    def total(self):
        return 1 + sum(child.total() for child in self.children.all())  # want RC-2
"""
    )
    code = """
@api_view(["GET"])
def view(request, pk):
    folder = Folder.objects.get(pk=pk)
    return folder.path, folder.total()
"""
    django_app(code, models=models)


def test_a_walk_down_from_the_roots_has_no_cycle_but_has_depth_in_a_job():
    django_app("""
def count(folder):
    return 1 + sum(count(child) for child in folder.children.all())  # want RC-1 medium

def names(folder):
    return [names(child) for child in folder.children.all()]  # want RC-1 hardening

@shared_task
def nightly():
    return [count(root) for root in Folder.objects.filter(parent__isnull=True)]

@api_view(["GET"])
def view(request):
    return [names(root) for root in Folder.objects.filter(parent=None)]
""")


def test_a_queue_with_and_without_a_visited_set():
    django_app("""
@api_view(["GET"])
def view(request, pk):
    pending = [pk]
    while pending:  # want RC-2
        current = pending.pop()
        pending.extend(Folder.objects.filter(parent_id=current).values_list("id", flat=True))
    stack, seen = [pk], {pk}
    while stack:
        for child in Folder.objects.filter(parent_id=stack.pop()):
            if child.id not in seen:
                seen.add(child.id)
                stack.append(child.id)
    level = [pk]
    while level:  # want RC-2
        level = list(Folder.objects.filter(parent_id__in=level).values_list("id", flat=True))
""")


def test_links_that_the_sender_supplies():
    assert_marks(
        {
            "server.js": """
        function order(name, graph, out) {
          for (const next of graph[name] ?? []) order(next, graph, out); // want RC-2 high
          out.push(name);
        }
        app.post('/plan', (req, res) => order(req.body.start, req.body.graph, []));
    """
        }
    )


def test_a_mongoose_thread_with_a_writable_parent():
    assert_marks(
        {
            "server.js": """
        async function rootOf(id) {
          const comment = await Comment.findById(id);
          return comment.replyTo ? rootOf(comment.replyTo) : comment; // want RC-2 high
        }
        app.get('/c/:id', (req, res) => rootOf(req.params.id));
        app.patch('/c/:id', (req, res) => Comment.findByIdAndUpdate(req.params.id, { replyTo: req.body.replyTo }));
    """
        }
    )


def test_recursion_through_another_file():
    files = {
        "drive/models.py": MODELS,
        "drive/moves.py": MOVE,
        "drive/a.py": "from . import b\ndef section(f):\n    return b.sections(f.children.all())  # want RC-2\n",
        "drive/b.py": "from . import a\ndef sections(folders):\n    return [a.section(each) for each in folders]\n",
        "drive/views.py": "from .a import section\nfrom .models import Folder\n"
        "def page(request, pk):\n    return section(Folder.objects.get(pk=pk))\n",
    }
    assert_marks(files)


def test_depth_by_items_but_not_by_halves_retries_or_parts():
    assert_marks(
        {
            "app.py": """
        from flask import request

        def total(items):
            return items[0] + total(items[1:]) if items else 0  # want RC-1

        def search(items, low, high):
            middle = (low + high) // 2
            return search(items, low, middle) if items[middle] else search(items, middle + 1, high)

        def send(body, tries=3):
            return post(body) or (tries > 0 and send(body, tries - 1))

        def gcd(a, b):
            return gcd(b, a % b) if b else a

        def redact(value):
            return {key: redact(each) for key, each in value.items()} if isinstance(value, dict) else value

        @app.post("/x")
        @login_required
        def view():
            items = request.json["items"]
            return total(items), search(items, 0, len(items)), send(items), gcd(*items), redact(request.json)
    """
        }
    )


def test_nesting_in_a_body_fails_only_its_own_request():
    source = """
        from flask import request
        {}
        def flatten(node):
            return [each for child in node["children"] for each in flatten(child)]  # want RC-1 {}

        @app.post("/x")
        def view():
            return flatten(request.json)
    """
    assert_marks({"app.py": source.format("", "hardening")})
    assert_marks({"app.py": source.format("app.config['MAX_CONTENT_LENGTH'] = 65536", "refuted")})


def test_a_callback_that_resets_the_depth():
    assert_marks(
        {
            "clean.ts": """
        export function clean(value, level = 0) {
          if (level > 3) return null;
          if (Array.isArray(value)) return value.map(clean); // want RC-1
          return clean(value.inner, level + 1);
        }
    """
        }
    )


def test_overlapping_calls_with_and_without_a_memo():
    assert_marks(
        {
            "app.py": """
        from functools import cache
        from flask import request

        def ways(n):
            return 1 if n < 2 else ways(n - 1) + ways(n - 2)  # want RC-3

        @cache
        def cached(n):
            return 1 if n < 2 else cached(n - 1) + cached(n - 2)

        def small(n):
            return 1 if n < 2 else small(n - 1) + small(n - 2)

        def coins(amount, kinds):
            return 1 if amount <= 0 else sum(coins(amount - kind, kinds) for kind in kinds)  # want RC-3

        def distance(a, b):
            if not a or not b:
                return len(a) + len(b)
            return 1 + min(distance(a[1:], b), distance(a, b[1:]))  # want RC-3

        def either(n):
            if n <= 0:
                return 0
            return either(n - 1) if n % 2 else either(n - 2)

        @app.post("/x")
        def view():
            n = min(int(request.args["n"]), 90)
            body = request.json
            return ways(n), cached(n), small(min(n, 12)), coins(n, [1, 5]), distance(body["a"], body["b"]), either(n)
    """
        }
    )


def test_a_shared_node_walked_once_per_path():
    assert_marks(
        {
            "server.js": """
        function cost(name, parts, path = new Set()) {
          if (path.has(name)) throw new Error('cycle');
          const below = new Set([...path, name]);
          return parts[name].reduce((sum, part) => sum + cost(part, parts, below), 1); // want RC-3
        }
        app.post('/cost', (req, res) => cost(req.body.name, req.body.parts));
    """
        }
    )


def test_a_visitor_that_descends_twice():
    assert_marks(
        {
            "doc.ts": """
        export function mentions(doc) {
          function visit(node) {
            node.content.descendants(visit); // want RC-3 unconfirmed
          }
          visit(doc);
        }
    """
        }
    )


def test_delegation_is_no_recursion():
    report = assert_marks(
        {
            "store.py": """
        class Store(Base):
            def save(self, row):
                self.backend.save(row)
                super().save(row)
    """
        }
    )
    assert not report.rows


def test_a_depth_cap_does_not_stop_paths_from_multiplying():
    assert_marks(
        {
            "server.js": """
        function longest(tasks, name, depth = 0) {
          if (depth > 40) throw new Error('too deep');
          return Math.max(...tasks[name].needs.map((need) => longest(tasks, need, depth + 1))); // want RC-3
        }
        function thread(replies, id, levels = 40) {
          if (!levels) return [];
          return replies[id].map((reply) => thread(replies, reply.id, levels - 1));
        }
        app.post('/x', (req, res) => [longest(req.body.tasks, 'a'), thread(req.body.replies, 0)]);
    """
        }
    )


def test_a_trail_that_is_handed_down_and_measured_caps_the_walk():
    django_app("""
def trail(folder, names=()):
    if folder is None or len(names) >= 8:
        return names
    return trail(folder.parent, [folder.name, *names])  # want RC-2 refuted

@api_view(["GET"])
def view(request, pk):
    return trail(Folder.objects.get(pk=pk))
""")


def test_a_filter_that_only_keeps_the_scope_is_not_the_link():
    report = django_app("""
def size(folder):
    return sum(size(each) for each in Folder.objects.filter(team_id=folder.team_id, parent_id=folder.id))  # want RC-2

@api_view(["GET"])
def view(request, pk):
    return size(Folder.objects.get(pk=pk))
""")
    assert "team_id" not in report.shown[0].sizes


def test_a_library_that_checks_the_shape_or_makes_the_links_itself():
    source = """
def nested(graph, root):
    def down(node):
        return [down(each) for each in graph[node]]  # want RC-2 hardening # want RC-1 unconfirmed
    if not is_tree(graph):
        raise ValueError("not a tree")
    return down(root)

def order(edges, start):
    after = group(edges)
    stack = [start]
    while stack:  # want RC-2 hardening
        stack.extend(after[stack.pop()])
"""
    assert_marks({"graphs/__init__.py": source, "pyproject.toml": "[project]\nname = 'graphs'\n"})


def test_recursion_on_a_remainder_is_no_halving():
    assert_marks(
        {
            "app.py": """
        def splits(text):
            return sum(splits(text[at:]) for at in range(1, len(text))) or 1  # want RC-3

        def largest(text):
            middle = len(text) // 2
            return text if len(text) < 2 else max(largest(text[middle:]), largest(text[:middle]))

        @app.get("/")
        def view(text: str):
            return splits(text), largest(text)
    """
        }
    )


def test_asking_whether_a_guard_was_given_is_no_depth_cap():
    source = """
        def latest(course, seen=None):
            seen = set() if seen is None else seen
            if course.pk in seen:
                return course
            found = latest(Course.objects.get(pk=course.replaced_by), seen)  # want RC-2
            seen.add(course.pk)
            return found
    """
    python_job("latest(orders[0])", source)
