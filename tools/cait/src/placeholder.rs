//! Which names in a pattern stand for something else.

/// The three kinds of placeholder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placeholder {
    /// `___`
    Wildcard,
    /// `_name_`, or numbered as in `_name_2`
    Name,
    /// `__part__`
    Capture,
}

impl Placeholder {
    /// What `name` stands for, unless it is literal.
    pub(crate) fn of(name: &str) -> Option<Placeholder> {
        if name == "___" {
            return Some(Placeholder::Wildcard);
        }
        if let Some(rest) = name.strip_prefix("__") {
            return rest
                .strip_suffix("__")
                .filter(|core| !is_pythons_own(core))
                .map(|_| Placeholder::Capture);
        }
        let unnumbered = name.strip_prefix('_')?.trim_end_matches(|letter: char| letter.is_ascii_digit());
        unnumbered.ends_with('_').then_some(Placeholder::Name)
    }
}

/// The variables and special methods that Python itself names, without their underscores.
const PYTHONS_OWN: &str = "\
    all annotations author bases build_class builtins cached class debug dict doc file future import loader \
    main match_args module mro name package path qualname slots spec version weakref \
    abs aenter aexit aiter anext await bool bytes call ceil class_getitem complex contains copy deepcopy del \
    delattr delete delitem dir enter eq exit float floor format ge get getattr getattribute getitem getstate \
    gt hash index init init_subclass instancecheck int invert iter le len length_hint lt missing ne neg new \
    next pos post_init reduce repr reversed round set set_name setattr setitem setstate sizeof str \
    subclasscheck trunc";

/// Each of these also has a reflected (`r`) and an in-place (`i`) form.
const OPERATORS: &str = "add and divmod floordiv lshift matmul mod mul or pow rshift sub truediv xor";

fn is_pythons_own(core: &str) -> bool {
    let plain = core.strip_prefix(['r', 'i']);
    PYTHONS_OWN.split(' ').any(|own| own == core)
        || OPERATORS.split(' ').any(|operator| operator == core || Some(operator) == plain)
}
