//! What builtins, their methods and the usual modules take and give, read from two text tables.
//!
//! A table has a section for each `[module name]` and `[class name]`. A section lists every public
//! name, unless it is marked `open`. Its lines are of three kinds:
//!
//! - `a b c` says only that these names exist.
//! - `a b: type` gives the type of constants.
//! - `a b(parameters) type` describes functions. `class` before it says that they are classes.
//!   After it, `@word` names a [`Special`] rule and `!` says that calling it is useful even if the
//!   result is dropped. [`Signature`] explains the parameters, and [`Spec`] the types.

mod signature;

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(crate) use signature::{Effect, Parameter, Signature, Spec, Special, Want};

const TABLES: [&str; 2] = [include_str!("builtins.txt"), include_str!("modules.txt")];

/// A module or class of the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Section(u16);

/// A name within a [`Section`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Entry(u16);

/// What the tables say about an [`Entry`].
pub(crate) enum Meaning {
    Constant(Spec),
    Function(Signature),
}

struct SectionData {
    name: &'static str,
    is_module: bool,
    is_open: bool,
    entries: std::ops::Range<u16>,
}

struct EntryData {
    name: &'static str,
    section: Section,
    is_class: bool,
    /// The line from the first `(` or `:` on. It is parsed when a program first uses the name.
    description: &'static str,
    meaning: OnceLock<Box<Meaning>>,
}

#[derive(Default)]
struct Library {
    sections: Vec<SectionData>,
    entries: Vec<EntryData>,
    index: FxHashMap<(Section, &'static str), Entry>,
}

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let mut library = Library::default();
    library.index.reserve(1500);
    TABLES.iter().flat_map(|table| table.lines()).for_each(|line| library.read(line));
    library
});

impl Library {
    fn read(&mut self, line: &'static str) {
        if let Some(heading) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            let (kind, name) = heading.rsplit_once(' ').expect("a heading has a kind and a name");
            let (is_module, is_open) = (kind.ends_with("module"), kind.starts_with("open"));
            let start = self.entries.len() as u16;
            self.sections.push(SectionData { name, is_module, is_open, entries: start..start });
        } else if !line.starts_with('#') && !self.sections.is_empty() {
            let section = Section(self.sections.len() as u16 - 1);
            let (names, description) = line.split_at(line.find(['(', ':']).unwrap_or(line.len()));
            let is_class = names.starts_with("class ");
            for name in names.split_ascii_whitespace().skip(usize::from(is_class)) {
                self.index.insert((section, name), Entry(self.entries.len() as u16));
                self.entries.push(EntryData {
                    name,
                    section,
                    is_class,
                    description,
                    meaning: OnceLock::new(),
                });
            }
            self.sections[section.0 as usize].entries.end = self.entries.len() as u16;
        }
    }
}

impl Section {
    // In the order of `builtins.txt`.
    pub const BUILTINS: Section = Section(0);
    pub const INT: Section = Section(1);
    pub const FLOAT: Section = Section(2);
    pub const STR: Section = Section(3);
    pub const RANGE: Section = Section(4);
    pub const LIST: Section = Section(5);
    pub const TUPLE: Section = Section(6);
    pub const SET: Section = Section(7);
    pub const DICT: Section = Section(8);
    pub const VIEW: Section = Section(9);
    pub const FILE: Section = Section(10);

    fn data(self) -> &'static SectionData {
        &LIBRARY.sections[self.0 as usize]
    }

    fn all() -> impl Iterator<Item = Section> {
        (0..LIBRARY.sections.len() as u16).map(Section)
    }

    pub fn modules() -> impl Iterator<Item = Section> {
        Section::all().filter(|section| section.data().is_module)
    }

    pub fn module(name: &str) -> Option<Section> {
        Section::modules().find(|section| section.name() == name)
    }

    pub fn class(name: &str) -> Option<Section> {
        Section::all().find(|section| !section.data().is_module && section.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.data().name
    }

    /// Whether it has names that the table does not list.
    pub fn is_open(self) -> bool {
        self.data().is_open
    }

    pub fn get(self, name: &str) -> Option<Entry> {
        LIBRARY.index.get(&(self, name)).copied()
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.data().entries.clone().map(|entry| Entry(entry).name())
    }
}

impl Entry {
    fn data(self) -> &'static EntryData {
        &LIBRARY.entries[self.0 as usize]
    }

    pub fn name(self) -> &'static str {
        self.data().name
    }

    pub fn section(self) -> Section {
        self.data().section
    }

    pub fn is_class(self) -> bool {
        self.data().is_class
    }

    /// Whether the tables say more about it than its name.
    pub fn is_described(self) -> bool {
        !self.data().description.is_empty()
    }

    /// Whether calling it is useful even if the result is dropped.
    pub fn acts(self) -> bool {
        self.data().description.ends_with('!')
    }

    pub fn meaning(self) -> &'static Meaning {
        let data = self.data();
        data.meaning.get_or_init(|| {
            Box::new(match data.description.strip_prefix('(') {
                Some(signature) => Meaning::Function(Signature::parse(signature)),
                None => Meaning::Constant(data.description.strip_prefix(": ").map_or(Spec::Any, Spec::parse)),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_tables_parses_and_no_name_is_listed_twice() {
        (0..LIBRARY.entries.len() as u16).for_each(|entry| _ = Entry(entry).meaning());
        assert_eq!(LIBRARY.index.len(), LIBRARY.entries.len());
    }

    #[test]
    fn the_named_sections_are_in_order() {
        let names: Vec<_> = (0..=Section::FILE.0).map(|section| Section(section).name()).collect();
        assert_eq!(names.join(" "), "builtins int float str range list tuple set dict view file");
    }
}
