//! Totals, counts and best-so-far values that a loop builds up.

use super::vocabulary::*;

pub(super) const MISTAKES: &[Mistake] = &[
    Mistake {
        name: "total_reset_in_loop",
        title: "The total starts again on every pass",
        weight: Certain,
        patterns: &["_total_ = __start__"],
        guard: total_reset_in_loop,
        mistake: "{_total_} goes back to {__start__} on every pass, so only the last pass counts.",
        misconception: "A line inside a loop runs again on every pass. A starting value must be given only \
            once.",
        hint: "Move this line to just before the loop.",
        wrong: "for price in [3, 4]:\n    total = 0\n    total += price\nprint(total)\n",
        repaired: "total = 0\nfor price in [3, 4]:\n    total += price\nprint(total)\n",
    },
    Mistake {
        name: "memory_reset_in_loop",
        title: "The result starts again on every pass",
        weight: Suspect(&[WrongResult]),
        patterns: &["_found_ = ___"],
        guard: memory_reset_in_loop,
        mistake: "{_found_} is given its starting value again on every pass, so what earlier passes found \
            is lost.",
        misconception: "A line inside a loop runs again on every pass. A starting value must be given only \
            once.",
        hint: "Move this line to just before the loop.",
        wrong: "for mark in [9, 4]:\n    best = 0\n    if mark > best:\n        best = mark\nprint(best)\n",
        repaired: "best = 0\nfor mark in [9, 4]:\n    if mark > best:\n        best = mark\nprint(best)\n",
    },
    Mistake {
        name: "total_replaced",
        title: "The total is replaced, not added to",
        weight: Advice(&[WrongResult]),
        patterns: &["_total_ = ___"],
        guard: total_replaced,
        mistake: "Each pass replaces {_total_}, so in the end it holds only the value from the last pass.",
        misconception: "`=` forgets the old value. To build up a result, the new value must include the old \
            one.",
        hint: "Add to {_total_} instead of replacing it.",
        wrong: "total = 0\nfor price in [3, 4]:\n    total = price\nprint(total)\n",
        repaired: "total = 0\nfor price in [3, 4]:\n    total += price\nprint(total)\n",
    },
    Mistake {
        name: "plus_after_equals",
        title: "=+ is not +=",
        weight: Certain,
        patterns: &["_total_ = +__step__"],
        guard: |site| {
            Some(
                site.root.text().contains("=+")
                    && site.get("_total_")?.bindings().any(|set| set.is_before(site.root))
                    && site.root.loops().next().is_some(),
            )
        },
        mistake: "`=+` does not add. This line just sets {_total_} to {__step__}.",
        misconception: "The operator that adds to a variable is `+=`, with the plus first.",
        hint: "Write `{_total_} += {__step__}`.",
        wrong: "count = 0\nfor pet in ['cat', 'dog']:\n    count =+ 1\nprint(count)\n",
        repaired: "count = 0\nfor pet in ['cat', 'dog']:\n    count += 1\nprint(count)\n",
    },
    Mistake {
        name: "total_added_twice",
        title: "The total is added to itself",
        weight: Advice(&[WrongResult]),
        patterns: &["_total_ += _total_ + __step__"],
        guard: |_| Some(true),
        mistake: "This adds the old {_total_} a second time, as well as {__step__}.",
        misconception: "`+=` already includes the old value.",
        hint: "Write `{_total_} += {__step__}`.",
        wrong: "total = 0\nfor price in [3, 4]:\n    total += total + price\nprint(total)\n",
        repaired: "total = 0\nfor price in [3, 4]:\n    total += price\nprint(total)\n",
    },
    Mistake {
        name: "product_starts_at_zero",
        title: "The product starts at 0",
        weight: Certain,
        patterns: &["_product_ = 0"],
        guard: product_starts_at_zero,
        mistake: "{_product_} starts at 0 and is only ever multiplied, so it stays 0.",
        misconception: "Anything times 0 is 0. A sum starts at 0, but a product starts at 1.",
        hint: "Start {_product_} at 1.",
        wrong: "product = 0\nfor n in [3, 4]:\n    product *= n\nprint(product)\n",
        repaired: "product = 1\nfor n in [3, 4]:\n    product *= n\nprint(product)\n",
    },
    Mistake {
        name: "calculation_not_stored",
        title: "The result is thrown away",
        weight: Certain,
        patterns: &["_name_ + ___", "_name_ - ___", "_name_ * ___", "_name_ / ___", "_name_ // ___"],
        guard: |site| Some(site.is_discarded() && site.root.is_steady() && !site.has_own_operators()),
        mistake: "{code} is worked out, but the result is not stored or returned.",
        misconception: "A calculation makes a new value. It does not change the variables in it.",
        hint: "Store the result with `=`, or give it back with `return`.",
        wrong: "count = 0\nfor pet in ['cat', 'dog']:\n    count + 1\nprint(count)\n",
        repaired: "count = 0\nfor pet in ['cat', 'dog']:\n    count += 1\nprint(count)\n",
    },
    Mistake {
        name: "divides_inside_loop",
        title: "The division happens on every pass",
        weight: Advice(&[WrongResult]),
        patterns: &["_total_ = _total_ / len(___)", "_total_ /= len(___)"],
        guard: divides_inside_loop,
        mistake: "{_total_} is divided on every pass, while it is still being added up.",
        misconception: "An average is the finished total, divided once.",
        hint: "Move the division to after the loop.",
        wrong: "marks = [4, 8]\nmean = 0\nfor mark in marks:\n    mean += mark\n    mean /= len(marks)\nprint(mean)\n",
        repaired: "marks = [4, 8]\nmean = 0\nfor mark in marks:\n    mean += mark\nmean /= len(marks)\nprint(mean)\n",
    },
    Mistake {
        name: "smallest_starts_at_zero",
        title: "The smallest so far starts at 0",
        weight: Suspect(&[WrongResult]),
        patterns: &["if __item__ < _best_: _best_ = __item__", "if _best_ > __item__: _best_ = __item__"],
        guard: starts_at_zero,
        mistake: "{_best_} starts at 0, so no positive number ever counts as smaller.",
        misconception: "The starting value takes part in the comparison, like any item.",
        hint: "Start {_best_} at the first item.",
        wrong: "marks = [4, 8]\nlow = 0\nfor mark in marks:\n    if mark < low:\n        low = mark\nprint(low)\n",
        repaired: "marks = [4, 8]\nlow = marks[0]\nfor mark in marks:\n    if mark < low:\n        low = mark\nprint(low)\n",
    },
    Mistake {
        name: "largest_starts_at_zero",
        title: "The largest so far starts at 0",
        weight: Suspect(&[WrongOnNegatives]),
        patterns: &["if __item__ > _best_: _best_ = __item__", "if _best_ < __item__: _best_ = __item__"],
        guard: starts_at_zero,
        mistake: "{_best_} starts at 0, so no negative number ever counts as larger.",
        misconception: "The starting value takes part in the comparison, like any item.",
        hint: "Start {_best_} at the first item.",
        wrong: "days = [-4, -8]\nhigh = 0\nfor day in days:\n    if day > high:\n        high = day\nprint(high)\n",
        repaired: "days = [-4, -8]\nhigh = days[0]\nfor day in days:\n    if day > high:\n        high = day\nprint(high)\n",
    },
    Mistake {
        name: "part_compared_with_whole",
        title: "A part is compared with a whole item",
        weight: Advice(&[CrashHere("type_error")]),
        patterns: &["if __here__: _best_ = _item_"],
        guard: part_compared_with_whole,
        mistake: "This compares one part of {_item_} with {_best_}, but {_best_} is given the whole of \
            {_item_}.",
        misconception: "Both sides of a comparison must be the same kind of thing.",
        hint: "Take the same part of {_best_} as you take of {_item_}.",
        wrong: "def dearest(goods):\n    best = goods[0]\n    for item in goods:\n        if item[1] > best:\n            best = item\n    return best\n",
        repaired: "def dearest(goods):\n    best = goods[0]\n    for item in goods:\n        if item[1] > best[1]:\n            best = item\n    return best\n",
    },
    Mistake {
        name: "result_never_used",
        title: "The result is built but not used",
        weight: Advice(&[WrongResult, GivesNone]),
        patterns: &["_result_ = __start__"],
        guard: result_never_used,
        mistake: "The function builds up {_result_}, but never returns it.",
        misconception: "A function gives back only what its `return` names. Its other variables are lost \
            when it ends.",
        hint: "End the function with `return {_result_}`.",
        wrong: "def doubled(sizes):\n    result = []\n    for size in sizes:\n        result.append(size * 2)\n    return sizes\n",
        repaired: "def doubled(sizes):\n    result = []\n    for size in sizes:\n        result.append(size * 2)\n    return result\n",
    },
];

fn total_reset_in_loop(site: Site<'_>) -> Option<bool> {
    let looping = site.root.direct_loop().filter(|_| site.get("__start__").is_some_and(Look::is_blank))?;
    let total = site.get("_total_")?;
    let inside = || total.mentions().filter(|other| looping.contains(*other) && *other != total);
    let only_builds = inside()
        .all(|other| other.accumulates() && total.is_before(other) && other.loops().next() == Some(looping));
    Some(
        inside().next().is_some()
            && only_builds
            && is_used_after(total, looping)
            && !has_jump(looping, Kind::Break)
            && site.root.list(Field::Targets).count() == 1,
    )
}

fn memory_reset_in_loop(site: Site<'_>) -> Option<bool> {
    let (looping, found) = (site.root.direct_loop()?, site.get("_found_")?);
    let depends_on_pass =
        site.root.child(Field::Value)?.find_all(Kind::Name).any(|name| name.is_set_in(looping));
    let is_updated = found
        .bindings()
        .chain(found.reads().filter(|read| read.accumulates()))
        .any(|later| site.root.is_before(later) && !site.root.contains(later) && looping.contains(later));
    Some(!depends_on_pass && is_updated && is_used_after(found, looping) && !has_jump(looping, Kind::Break))
}

fn total_replaced(site: Site<'_>) -> Option<bool> {
    let (looping, total) =
        (site.root.direct_loop().filter(|looping| looping.is(Kind::For))?, site.get("_total_")?);
    let start = total
        .bindings()
        .take_while(|set| set.is_before(total))
        .last()
        .filter(|set| set.is_before(looping))?;
    Some(
        assigned_value(start).is_some_and(|value| value.is_blank() && value.as_text().is_none())
            && !total.is_read_in(looping)
            && is_used_after(total, looping)
            && !has_jump(looping, Kind::Break),
    )
}

fn product_starts_at_zero(site: Site<'_>) -> Option<bool> {
    let product = site.get("_product_")?;
    let multiplies = |set: Node<'_>| match assigned_value(set) {
        Some(value) => value.op() == Some(Op::Mult) && value.children().any(|factor| factor.is_same(product)),
        None => set.parent().and_then(Node::op) == Some(Op::Mult),
    };
    let mut later = product.bindings().filter(|set| *set != product).peekable();
    Some(later.peek().is_some() && later.all(multiplies))
}

fn divides_inside_loop(site: Site<'_>) -> Option<bool> {
    let (looping, total) = (site.root.direct_loop()?, site.get("_total_")?);
    let start = total.bindings().filter(|set| looping.contains(*set)).find(|set| *set != total)?;
    Some(start.accumulates() && start.loops().next() == Some(looping))
}

fn part_compared_with_whole(site: Site<'_>) -> Option<bool> {
    let (left, _, right) = site.get("__here__")?.as_comparison()?;
    let (best, item) = (site.get("_best_")?, site.get("_item_")?);
    let mixes = |part: Node<'_>, whole: Node<'_>| {
        whole.is_same(best)
            && part.is(Kind::Subscript)
            && part.child(Field::Value).is_some_and(|owner| owner.is_same(item))
    };
    Some(mixes(left, right) || mixes(right, left))
}

fn result_never_used(site: Site<'_>) -> Option<bool> {
    let result = site.get("_result_").filter(|_| site.get("__start__").is_some_and(Look::is_blank))?;
    let function = site.root.function()?;
    let is_local = result.mentions().all(|other| function.contains(other))
        && function.find_all(Kind::Global).next().is_none();
    // A counter, or a record of what has been seen, may be there only to be tested.
    let is_record = site.get("__start__")?.literal().is_some() || has_other_effects(function, result);
    let is_idle = |read: Node<'_>| read.accumulates() || is_within(read, Kind::Comparison) && !is_record;
    let is_own_work =
        |name: Node<'_>| name.bindings().any(|set| is_within(set, Kind::Assign)) && !name.is_parameter();
    let returns_other =
        own_nodes(function).filter(|node| node.is(Kind::Return)).flat_map(Node::descendants).any(is_own_work);
    let is_built = result.mentions().any(Look::accumulates);
    Some(
        is_local
            && is_built
            && !returns_other
            && result.reads().all(is_idle)
            && !is_generator(function)
            && site.root.list(Field::Targets).count() == 1,
    )
}

/// Whether the value that a loop leaves in a variable is the next to be read.
fn is_used_after(name: Node<'_>, looping: Node<'_>) -> bool {
    let is_later = |other: &Node<'_>| looping.is_before(*other) && !looping.contains(*other);
    let next_set = name.bindings().find(is_later);
    name.reads()
        .find(is_later)
        .is_some_and(|read| next_set.is_none_or(|set| read.is_before(set) || set.accumulates()))
}

fn starts_at_zero(site: Site<'_>) -> Option<bool> {
    Some(assigned_value(site.get("_best_")?.bindings().next()?)?.as_int() == Some(0))
}

/// Whether a function does anything but build `result` and hand back what it was given.
fn has_other_effects(function: Node<'_>, result: Node<'_>) -> bool {
    let is_untouched = |name: Node<'_>| {
        name.is(Kind::Name)
            && name.bindings().all(|set| set.is(Kind::Arg) || is_within(set, Kind::For))
            && !name.reads().any(Look::is_mutated)
    };
    own_nodes(function).any(|other| match other.kind() {
        Kind::Return => other.loops().next().is_some() || !other.children().all(is_untouched),
        Kind::Name => other.is_named("print") || !other.is_same(result) && other.accumulates(),
        kind => kind == Kind::Raise || other.access() != Access::Load,
    })
}
