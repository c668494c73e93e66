import pytest

from scanners.index.scope import is_generated
from tests.samples import SLOW_FUNCTION
from tests.snippets import report_of

SLOW_SCRIPT = "export function unique(xs: number[]) { return xs.filter((x, at) => xs.indexOf(x) === at); }\n"


def scanned(files, **options):
    return sorted({row.path for row in report_of(files, assume_reachable=True, **options).rows})


@pytest.mark.parametrize(
    ("path", "importer"),
    [
        ("shop/vendor/views.py", "from shop.vendor.views import repeated\n"),
        ("shop/vendor/views.py", "def create():\n    from .vendor import views\n"),
        ("shop/samples/urls.py", "urlpatterns = [path('s/', include('shop.samples.urls'))]\n"),
        ("shop/build/views.py", "from shop.build.views import repeated\n"),
        ("shop/ab_test.py", "from . import (\n    ab_test,\n)\n"),
    ],
)
def test_what_production_imports_is_production(path, importer):
    assert scanned({path: SLOW_FUNCTION, "shop/app.py": importer}) == [path]
    assert not scanned({path: SLOW_FUNCTION, "shop/app.py": "", "tests/test_app.py": importer})
    assert not scanned({path: SLOW_FUNCTION, "shop/app.py": importer}, ignore=(path,))


@pytest.mark.parametrize("importer", ["import routes from './vendor';", "app.use('/v', require('./vendor'));"])
def test_imports_are_followed_through_the_folder_and_no_further(importer):
    files = {"src/app.ts": importer, "src/vendor/index.ts": "export * from './orders';"}
    files |= dict.fromkeys(["src/vendor/orders.ts", "src/vendor/unused.ts"], SLOW_SCRIPT)
    assert scanned(files) == ["src/vendor/orders.ts"]


def test_a_comment_imports_nothing_and_other_peoples_code_stays_out():
    importer = '"""\nimport shop.vendor.a\n"""\nimport shop._vendor.a\nimport tests.a\n'
    others = dict.fromkeys(["shop/vendor/a.py", "shop/_vendor/a.py", "tests/a.py"], SLOW_FUNCTION)
    assert not scanned({"app.py": importer, **others})


def test_a_jvm_package_is_production_whatever_its_name():
    report = report_of({"src/main/java/shop/vendor/A.java": "class A {}", "src/test/java/shop/B.java": "class B {}"})
    assert [each.path for each in report.left_out] == ["src/test/"]


def test_what_is_left_out_is_listed_by_its_cause():
    paths = ["tests/a.py", "tests/b.py", "lims/samples/a.py", "old.py", "pb.py", "app.py"]
    report = report_of(dict.fromkeys(paths, "") | {"pb.py": "# @generated\n"}, ignore=("old.py",))
    listed = [(each.path, each.files) for each in report.left_out]
    assert listed == [("lims/samples/", 1), ("old.py", 1), ("pb.py", 1), ("tests/", 2)]


def test_a_named_path_is_scanned():
    paths = ["scripts/a.py", "scripts/node_modules/b.py", "shop/a_test.py", "shop/b.py"]
    files = dict.fromkeys(paths, SLOW_FUNCTION) | {"pb.py": "# DO NOT EDIT\n" + SLOW_FUNCTION}
    assert scanned(files, only=("scripts",)) == ["scripts/a.py"]
    assert scanned(files, only=("shop",)) == ["shop/b.py"]
    assert scanned(files, only=("shop/a_test.py", "pb.py")) == ["pb.py", "shop/a_test.py"]


def test_minified_means_dense_with_functions():
    packed = b"var a=function(b){return b+1};" * 2000
    assert is_generated(packed)
    assert not is_generated(b"const logo = '%b';\n" % packed + SLOW_SCRIPT.encode())
    assert not is_generated(b"TABLE = [%b]\n" % (b"1, " * 20_000) + SLOW_FUNCTION.encode())
