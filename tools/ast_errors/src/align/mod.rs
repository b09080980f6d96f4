//! Which statement and which variable of a solution each of the student's stands for.
//!
//! Statements are paired twice: first with all variables alike, which shows the role that each
//! variable plays, and then with the variables told apart by those roles.

mod pairing;
mod roles;

use pairing::{Pairing, Side};

use crate::shape::{Item, Keys, Shape, Statement};

pub(crate) struct Alignment<'s> {
    pub student: &'s Shape,
    pub solution: &'s Shape,
    /// For each of the student's roles, the solution's.
    pub roles: Vec<Option<usize>>,
    pub student_keys: Keys,
    pub solution_keys: &'s Keys,
    pairing: Pairing,
}

impl<'s> Alignment<'s> {
    pub fn of(student: &'s Shape, solution: &'s Shape) -> Self {
        let blind = Pairing::of(Side(student, &student.blind), Side(solution, &solution.blind));
        let roles = roles::by_votes(student, solution, &blind);
        let student_keys = Keys::of(student, |role| identity(student, solution, &roles, role));
        let solution_keys = solution.exact();
        let pairing = Pairing::of(Side(student, &student_keys), Side(solution, solution_keys));
        Alignment { student, solution, roles, student_keys, solution_keys, pairing }
    }

    /// The label of one of the student's nodes, in the solution's terms.
    pub fn student_label(&self, item: Item<'_>) -> u64 {
        item.label_with(|role| identity(self.student, self.solution, &self.roles, role))
    }

    pub fn solution_label(&self, item: Item<'_>) -> u64 {
        item.label_with(|role| self.solution.roles[role].identity)
    }

    pub fn same_label(&self, written: Item<'_>, wanted: Item<'_>) -> bool {
        self.student_label(written) == self.solution_label(wanted)
    }

    /// Whether a subtree of the student's means the same as one of the solution's.
    pub fn same(&self, written: Item<'_>, wanted: Item<'_>) -> bool {
        self.student_keys.nodes[written.index()] == self.solution_keys.nodes[wanted.index()]
    }

    /// Whether two statements are the same, apart from the blocks that they hold.
    pub fn same_head(&self, written: Statement<'_>, wanted: Statement<'_>) -> bool {
        self.student_keys.statements[written.index()].head
            == self.solution_keys.statements[wanted.index()].head
    }

    /// The solution's statement that one of the student's stands for.
    pub fn wanted(&self, written: Statement<'_>) -> Option<Statement<'s>> {
        self.pairing.wanted[written.index()].map(|index| self.solution.statement(index))
    }

    /// The student's statement that stands for one of the solution's.
    pub fn written(&self, wanted: Statement<'_>) -> Option<Statement<'s>> {
        self.pairing.written[wanted.index()].map(|index| self.student.statement(index))
    }

    /// Each of the student's statements that has a partner, with that partner.
    pub fn pairs(&self) -> impl Iterator<Item = (Statement<'s>, Statement<'s>)> + Clone {
        self.student.statements().filter_map(|written| Some((written, self.wanted(written)?)))
    }

    /// How many statements only one of the two programs has.
    pub fn unpaired(&self) -> usize {
        self.pairing.wanted.iter().chain(&self.pairing.written).filter(|partner| partner.is_none()).count()
    }

    /// Whether an `if` of the student's has its partner's two branches the other way round.
    pub fn is_crossed(&self, written: Statement<'_>) -> bool {
        self.pairing.crossed.contains(&written.index())
    }

    /// The student's role that stands for one of the solution's.
    pub fn student_role(&self, wanted: usize) -> Option<usize> {
        self.roles.iter().position(|role| *role == Some(wanted))
    }
}

fn identity(student: &Shape, solution: &Shape, roles: &[Option<usize>], role: usize) -> u64 {
    let own = &student.roles[role];
    match roles[role] {
        Some(partner) => solution.roles[partner].identity,
        None if own.is_free => own.identity,
        None => !own.identity,
    }
}
