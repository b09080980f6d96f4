//! Who made each submission in Gradescope's export.

use std::collections::HashMap;
use std::io;

use indexmap::IndexMap;
use pedalier_core::{File, Student};
use yaml_rust2::ScanError;
use yaml_rust2::parser::{Event, Parser};

use super::store::{Store, join};

pub(super) const METADATA: &str = "submission_metadata.yml";

/// The metadata holds every student's test output.
const LARGEST_METADATA: u64 = 512 << 20;

/// A person's keys and values.
type Person = HashMap<String, String>;

/// Each submission folder's students. A team's names are joined.
pub(super) fn submitters(store: &Store, folder: &str) -> io::Result<IndexMap<String, Student>> {
    let faulty =
        |why: &dyn std::fmt::Display| io::Error::other(format!("`{METADATA}` cannot be read: {why}"));
    let file = File::from_bytes("", &store.read(&join(folder, METADATA), &mut { LARGEST_METADATA })?);
    let text = file.text().ok_or_else(|| faulty(&"it is not UTF-8 text"))?;
    let teams = teams(text).map_err(|error| faulty(&error))?;
    if teams.is_empty() {
        return Err(faulty(&"it lists no submitters"));
    }
    let student = |team: &[Person]| {
        // A blank keeps its place, so that a team's IDs stay in step with its addresses.
        let joined = |key: &str| {
            let values = Vec::from_iter(team.iter().map(|person| person.get(key).map_or("", String::as_str)));
            if values.concat().is_empty() { String::new() } else { values.join(" & ") }
        };
        Student { name: joined(":name"), id: joined(":sid"), email: joined(":email"), late: false }
    };
    Ok(teams.into_iter().map(|(folder, team)| (folder, student(&team))).collect())
}

/// One step from the top of the document to the value that is being read.
enum Step {
    Item,
    /// None until the key has been read.
    Key(Option<String>),
}

/// Reads event by event, since the whole tree would take twenty times the file's size.
fn teams(yaml: &str) -> Result<IndexMap<String, Vec<Person>>, ScanError> {
    let (mut parser, mut path) = (Parser::new_from_str(yaml), Vec::new());
    let (mut teams, mut anchors) = (IndexMap::<String, Vec<Person>>::new(), HashMap::new());
    loop {
        let text = match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(teams),
            Event::Scalar(text, _, 0, _) => Some(text),
            Event::Scalar(text, _, anchor, _) => Some(anchors.entry(anchor).or_insert(text).clone()),
            Event::Alias(anchor) => anchors.get(&anchor).cloned(),
            Event::SequenceStart(..) => {
                path.push(Step::Item);
                continue;
            }
            Event::MappingStart(..) => {
                if let [Step::Key(Some(folder)), Step::Key(Some(list)), Step::Item] = &path[..]
                    && list == ":submitters"
                {
                    teams.entry(folder.clone()).or_default().push(Person::new());
                }
                path.push(Step::Key(None));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => path.pop().and(None),
            _ => continue,
        };
        if let [Step::Key(Some(folder)), Step::Key(Some(list)), Step::Item, Step::Key(Some(key))] = &path[..]
            && list == ":submitters"
            && let Some(person) = teams.get_mut(folder).and_then(|team| team.last_mut())
        {
            person.extend(
                text.clone().filter(|text| !matches!(&**text, "~" | "null")).map(|text| (key.clone(), text)),
            );
        }
        if let Some(Step::Key(key)) = path.last_mut() {
            *key = if key.is_none() { Some(text.unwrap_or_default()) } else { None };
        }
    }
}
