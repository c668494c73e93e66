"""The same questions in every lane. Each project has a function with one caller, and a private one with none."""

import pytest

from tests.scanners.triage.asks import answered, cited

PROJECTS = {
    "go": {
        "go.mod": "module example.com/shop\n",
        "tax/tax.go": "package tax\n\nfunc AddTax(n int) int { return n }\n\nfunc oldTax() {}\n",
        "main.go": 'package main\n\nimport "example.com/shop/tax"\n\nfunc main() {\n\ttax.AddTax(1)\n}\n',
    },
    "java": {
        "shop/Tax.java": "package shop;\npublic class Tax {\n  public int addTax(int n) { return n; }\n"
        "  private void oldTax() {}\n}\n",
        "shop/Cart.java": (
            "package shop;\nclass Cart {\n  Tax tax;\n\n  int total() {\n    return tax.addTax(1);\n  }\n}\n"
        ),
    },
    "kotlin": {
        "shop/Tax.kt": "package shop\n\nfun addTax(n: Int) = n\n\nprivate fun oldTax() {}\n",
        "shop/Cart.kt": "package shop\n\nclass Cart {\n\n  fun total(): Int {\n    return addTax(1)\n  }\n}\n",
    },
    "csharp": {
        "Shop/Tax.cs": "namespace Shop;\npublic class Tax {\n  public static int AddTax(int n) => n;\n"
        "  private void oldTax() {}\n}\n",
        "Shop/Cart.cs": "namespace Shop;\nclass Cart {\n\n\n  int Total() {\n    return Tax.AddTax(1);\n  }\n}\n",
    },
    "ruby": {
        "lib/tax.rb": "class Tax\n\n  def self.add_tax(n) = n\n  private\n  def oldTax; end\nend\n",
        "lib/cart.rb": "require 'tax'\n\nclass Cart\n\n  def total\n    Tax.add_tax(1)\n  end\nend\n",
    },
    "php": {
        "src/Tax.php": "<?php\nclass Tax {\n  public function addTax($n) { return $n; }\n"
        "  private function oldTax() {}\n}\n",
        "src/Cart.php": "<?php\nclass Cart {\n\n\n  function total(Tax $tax) {\n    return $tax->addTax(1);\n  }\n}\n",
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "shop"\n',
        "src/tax.rs": "\n\npub fn add_tax(n: i32) -> i32 { n }\n\nfn oldTax() {}\n",
        "src/main.rs": "mod tax;\n\nuse crate::tax::add_tax;\n\nfn main() {\n    add_tax(1);\n}\n",
    },
}
NAMES = {"go": "AddTax", "csharp": "AddTax", "ruby": "add_tax", "rust": "add_tax"}


@pytest.mark.parametrize("lane", PROJECTS)
def test_definition_caller_and_deletion(lane):
    files, name = PROJECTS[lane], NAMES.get(lane, "addTax")
    *_, home, user = files

    (used,) = answered(f"Can we delete `{name}`?", files).conclusions
    assert (used.verdict, str(used.claim.cites[0]), cited(used.parts, "Uses")) == ("in-use", f"{home}:3", [f"{user}:6"])

    assert answered("Can we delete `oldTax`?", files).conclusions[0].verdict == "safe"
    with_setting = files | {"hooks.xml": '<hook method="oldTax"/>'}
    assert answered("Can we delete `oldTax`?", with_setting).conclusions[0].verdict == "not-shown-safe"


@pytest.mark.parametrize(
    ("lane", "frame"),
    [
        ("go", "shop/tax.AddTax(0x1)\n\t/build/shop/tax/tax.go:3 +0x1d"),
        ("java", "at shop.Tax.addTax(Tax.java:3)"),
        ("kotlin", "at shop.TaxKt.addTax(Tax.kt:3)"),
        ("csharp", r"at Shop.Tax.AddTax(Int32 n) in C:\work\Shop\Tax.cs:line 3"),
        ("ruby", "/srv/lib/tax.rb:3:in `add_tax'"),
        ("php", "#0 /var/www/src/Tax.php(3): round()"),
        ("rust", "thread 'main' panicked at src/tax.rs:3:5"),
    ],
)
def test_stack_traces(lane, frame):
    answer = answered(f"It crashes\n\n```\n{frame}\n```", PROJECTS[lane])
    assert NAMES.get(lane, "addTax") in answer.first.signals.scope.observable
