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
    /// What `name` stands for, unless it is literal or Python's own.
    pub(crate) fn of(name: &str) -> Option<Placeholder> {
        if name == "___" {
            return Some(Placeholder::Wildcard);
        }
        if name.starts_with("__") {
            let core = core(name)?;
            let is_pythons_own =
                VARIABLES.split(' ').any(|variable| variable == core) || is_special_method(name);
            return (!is_pythons_own).then_some(Placeholder::Capture);
        }
        let unnumbered = name.strip_prefix('_')?.trim_end_matches(|letter: char| letter.is_ascii_digit());
        unnumbered.ends_with('_').then_some(Placeholder::Name)
    }
}

/// The variables that Python itself names, without their underscores.
const VARIABLES: &str = "\
    all annotations author bases build_class builtins cached class debug dict doc file future import loader \
    main match_args module mro name package path qualname slots spec version weakref";

/// Likewise its special methods.
const METHODS: &str = "\
    abs aenter aexit aiter anext await bool bytes call ceil class_getitem complex contains copy deepcopy del \
    delattr delete delitem dir enter eq exit float floor format ge get getattr getattribute getitem getstate \
    gt hash index init init_subclass instancecheck int invert iter le len length_hint lt missing ne neg new \
    next pos post_init reduce repr reversed round set set_name setattr setitem setstate sizeof str \
    subclasscheck trunc";

/// Each of these also has a reflected (`r`) and an in-place (`i`) form.
const OPERATORS: &str = "add and divmod floordiv lshift matmul mod mul or pow rshift sub truediv xor";

/// What stands between the double underscores of a name.
fn core(name: &str) -> Option<&str> {
    name.strip_prefix("__")?.strip_suffix("__")
}

pub(crate) fn is_special_method(name: &str) -> bool {
    core(name).is_some_and(|core| {
        let plain = core.strip_prefix(['r', 'i']);
        METHODS.split(' ').any(|method| method == core)
            || OPERATORS.split(' ').any(|operator| operator == core || Some(operator) == plain)
    })
}
