//! Programs of any length, in the style of a first course.

/// Ten lines each. `#` stands for the part's number.
const PARTS: [&str; 4] = [
    "def mean_above#(values, floor):
    total = 0
    count = 0
    for value in values:
        if value > floor + #:
            total += value
            count += 1
    if count == 0:
        return 0
    return total / count
",
    "def commonest#(text):
    counts = {}
    for word in text.lower().split():
        word = word.strip('.,')
        counts[word] = counts.get(word, #) + 1
    best = None
    for word, count in counts.items():
        if best is None or count > counts[best]:
            best = word
    return f'{best}: {len(counts)} words'
",
    "class Account#:
    def __init__(self, owner):
        self.owner = owner
        self.history = [#]
    def deposit(self, amount):
        if amount <= 0:
            raise ValueError('too little')
        self.history.append(amount)
        return sum(self.history)
print(Account#('owner').deposit(5))
",
    "def digits#(number):
    found = []
    while number > #:
        found.append(number % 10)
        number //= 10
    return [digit for digit in reversed(found) if digit]
try:
    print(digits#(int('2048')))
except ValueError:
    print('not a number')
",
];

pub fn solution(lines: usize) -> String {
    (0..lines / 10).map(|number| PARTS[number % PARTS.len()].replace('#', &number.to_string())).collect()
}

/// The solution with other names and one wrong operator, which fails the first of its tests.
pub fn submission(lines: usize) -> String {
    solution(lines).replacen("value > floor", "value >= floor", 1).replace("total", "running")
}
