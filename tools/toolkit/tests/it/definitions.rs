use pedalier_core::{File, Submission};

use crate::{check, failure, refusal, says, tool};

#[test]
fn a_function_may_be_defined_in_any_style() {
    let grader =
        tool("type = 'ensure_function', name = 'area', parameters = ['_', '_'], returns_value = true");
    let kept = [
        "def area(a, b):\n    return a * b",
        "area = lambda a, b: a * b",
        "def area(a, b, unit=1):\n    yield a",
        "def area(*sides):\n    return 1",
        "def size(a, b):\n    return 1\narea = size",
        "from operator import mul as area",
        "def area(): pass\ndef area(a, b): return 1",
        "def area(a, b): return 1\nif __name__ == '__main__':\n    area = area(1, 2)",
    ];
    let broken = [
        "area = 3",
        "def Area(a, b): #!\n    return 1",
        "def main():\n    def area(a, b): #!\n        return 1",
        "def area(a): #!\n    return 1",
        "def area(a, b, c): #!\n    return 1",
        "def area(a, b): #!\n    def inner():\n        return 1\n    return",
        "def area(a, b): #!\n    return None",
    ];
    check(&grader, &kept, &broken);
    assert!(says(&grader, broken[1]).contains("but it has `Area`"));
    assert!(says(&grader, broken[3]).contains("has 1 parameter, but it should have 2"));
    assert!(says(&grader, "def area(a, b):\n    print(a)").contains("`print` only shows a value"));

    let helper = File::new("shapes.py", "def area(a): return 1");
    let report = grader.run(Submission::from_code("from shapes import area").with_file(helper));
    assert_eq!(failure(&report).unwrap().location.as_ref().unwrap().file.as_deref(), Some("shapes.py"));
}

#[test]
fn annotations_are_compared_by_meaning() {
    let grader = tool(
        "type = 'ensure_function', name = 'f', parameters = ['xs: list'], returns = 'Optional[list[int]]'",
    );
    let kept = [
        "def f(xs: list) -> list[int] | None: pass",
        "def f(xs: List[str]) -> typing.Union[None, typing.List[int]]: pass",
        "Row = list[int]\ndef f(xs: Row) -> 'Optional[Row]': pass",
    ];
    let broken = [
        "def f(xs) -> list[int] | None: pass",
        "def f(ys: list) -> list[int] | None: pass",
        "def f(xs: list) -> list[int]: pass",
        "def f(xs: list) -> list[str] | None: pass",
        "A = A | A\ndef f(xs: A): pass",
    ];
    check(&grader, &kept, &broken);
}

#[test]
fn methods_and_docstrings() {
    check(
        &tool(
            "type = 'ensure_function', name = 'A.f', parameters = ['n'], annotations = true, docstring = true",
        ),
        &["class B:\n    def f(me, n: int) -> None:\n        'Doc.'\nclass A(B): pass"],
        &[
            "class A:\n    def f(n: int) -> None: #!\n        'Doc.'",
            "class A:\n    def f(self, n: int) -> None: #!\n        pass",
        ],
    );
}

#[test]
fn classes() {
    let grader = tool("type = 'ensure_class', name = 'Dog', fields = ['age'], methods = ['bark']");
    let kept = [
        "class Dog:\n    def __init__(me, a):\n        me.age, me.x = a, 0\n    def bark(me): pass",
        "class Pet:\n    age = 0\n    def bark(self): pass\nclass Dog(Pet): pass",
        "class Dog:\n    @property\n    def age(self): return 1\n    def bark(self): pass",
        "from pets import Pet\nclass Dog(Pet): pass",
    ];
    let broken = [
        "class dog: #!\n    pass",
        "class Dog: #!\n    def __init__(self):\n        age = 1\n    def bark(self): pass",
        "class Dog:\n    age = 1\ndef bark(self): #!\n    pass",
        "class Dog:\n    age = 1\n    def __init__(self):\n        def bark(self): #!\n            pass",
    ];
    check(&grader, &kept, &broken);

    let dog = |head: &str, body: &str| format!("{head}\nclass Dog(Pet):\n    {body}");
    let grader =
        tool("type = 'ensure_class', name = 'Dog', dataclass = true, parent = 'Pet', fields = ['age: int']");
    check(
        &grader,
        &[&dog("import dataclasses as d\n@d.dataclass(frozen=True)", "age: int = 0")],
        &[
            &dog("", "age: int"),
            &dog("@dataclass", "age: str"),
            &dog("@dataclass", "age = 0"),
            "@dataclass\nclass Dog:\n    age: int",
        ],
    );
    assert!(refusal("type = 'ensure_class', name = 'Dog', fields = ['age: int[']").contains("not a type"));
}

#[test]
fn a_float_may_be_spelt_out_as_any_number() {
    let grader = tool("type = 'ensure_function', name = 'f', parameters = ['x: float']");
    check(&grader, &["def f(x: int | float): pass"], &["def f(x: int): pass", "def f(x: str | float): pass"]);
}
