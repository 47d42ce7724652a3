//! Checks decoded code against the hardware's rules, knowing nothing of how it was made.
//!
//! Groups: slots and their order, units, operations of several slots, one write to a channel, the
//! read ports under the encoded bank swizzles, constants, literals, parameters, and what `PV` and
//! `PS` hold. Clauses: their length, locked constants, clause temporaries, the address register,
//! the LDS queue, and fetches that feed each other.

use super::Class;
use super::isa::{Field, Format, Group, Instr, Op, Step, T, Unit, sel, swizzle};

/// The driver sends results here that have no write mask and are only forwarded.
const DISCARD: u32 = 123;

type Verdict = Result<(), &'static str>;

fn require(holds: bool, problem: &'static str) -> Verdict {
    holds.then_some(()).ok_or(problem)
}

/// Each broken rule, with the dword at which its group or clause starts.
pub(super) fn problems(class: Class, steps: &[Step]) -> Vec<(usize, &'static str)> {
    let mut problems = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let mut clause =
            Clause { start: &step.instr, previous: None, temps: 0, has_address: false, queued: 0 };
        for group in &step.groups {
            let verdicts =
                [slots(class, group), ports(group), constants(class, group), clause.advance(group)];
            problems.extend(
                verdicts
                    .into_iter()
                    .filter_map(Result::err)
                    .map(|problem| (group.address, problem)),
            );
        }
        let end = 2 * (step.instr[Field::Address] + step.instr[Field::Count] + 1) as usize;
        let verdicts = [
            require(
                step.groups.last().is_none_or(|last| last.end() == end),
                "a clause ends inside a group",
            ),
            require(clause.queued == 0, "a clause leaves a value in the LDS queue"),
            fetches(class, step),
        ];
        problems.extend(
            verdicts.into_iter().filter_map(Result::err).map(|problem| (2 * index, problem)),
        );
    }
    problems
}

/// The number and the channel of each source.
fn sources(instr: &Instr) -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..instr.op.sources()).map(|nth| (instr[Field::SEL[nth]], instr[Field::CHAN[nth]]))
}

fn slots(class: Class, group: &Group) -> Verdict {
    require(group.slots.is_sorted_by(|a, b| a.0 < b.0), "slots are repeated or out of order")?;
    let count =
        |test: &dyn Fn(&Instr) -> bool| group.slots.iter().filter(|(_, instr)| test(instr)).count();
    for (slot, instr) in &group.slots {
        require(*slot < class.slots(), "the chip has no t slot")?;
        if let Unit::Several(needed) = instr.op.unit(class) {
            let copies =
                group.slots.iter().filter(|(slot, other)| *slot < needed && other.op == instr.op);
            require(copies.count() == needed, "an operation lacks some of its slots")?;
        }
        let has_partner =
            group.slots.iter().any(|other| other.0 == slot ^ 1 && other.1.op == instr.op);
        let needs_partner = instr.op.is_double() && instr.op.unit(class) == Unit::Vector;
        require(has_partner || !needs_partner, "an operation on doubles lacks its other slot")?;
        require(
            !instr.op.interpolates() || instr[Field::BankSwizzle] == 5,
            "interpolation needs VEC_210",
        )?;
        let target = |instr: &Instr| {
            [Field::DstGpr, Field::DstChan, Field::DstRel].map(|field| instr[field])
        };
        let writers = count(&|other| other.writes() && target(other) == target(instr));
        require(
            !instr.writes() || writers == 1 || instr[Field::DstGpr] == DISCARD,
            "a channel is written twice",
        )?;
    }
    require(count(&|instr| instr.op.is_predicate()) <= 1, "two predicates are set")?;
    let uses_lds = count(&|instr| {
        instr.op.format() == Format::Lds || sources(instr).any(|(number, _)| number == sel::LDS_POP)
    });
    require(uses_lds <= 1, "two LDS operations share a group")?;
    require(
        uses_lds == 0 || group.slots.iter().all(|slot| slot.0 != T),
        "an LDS group uses the t slot",
    )
}

/// In each of three cycles, each channel is read from one register.
fn ports(group: &Group) -> Verdict {
    let mut reads = Vec::new();
    for (slot, instr) in &group.slots {
        let orders: &[&[u8; 3]] = if *slot == T {
            &[b"210", b"122", b"212", b"221"]
        } else {
            &[b"012", b"021", b"120", b"102", b"201", b"210"]
        };
        let order = orders.get(instr[Field::BankSwizzle] as usize).ok_or("no such bank swizzle")?;
        let is_constant =
            |number| matches!(number, sel::KCACHE..sel::KCACHE_END | sel::INLINE..=sel::LITERAL);
        let constants = sources(instr).filter(|&(number, _)| is_constant(number)).count();
        require(*slot != T || constants <= 2, "the t slot reads three constants")?;
        for (nth, (number, channel)) in sources(instr).enumerate() {
            let cycle = usize::from(order[nth] - b'0');
            if *slot == T && matches!(number, ..sel::KCACHE | sel::PV | sel::PS) {
                require(
                    cycle >= constants,
                    "the t slot reads a register in the cycle of a constant",
                )?;
            }
            let shares_first =
                *slot != T && nth == 1 && sources(instr).next() == Some((number, channel));
            if number < sel::KCACHE && !shares_first {
                reads.push((cycle, channel, number));
            }
        }
    }
    reads.sort_unstable();
    reads.dedup();
    require(reads.is_sorted_by(|a, b| (a.0, a.1) != (b.0, b.1)), "two registers need one read port")
}

fn constants(class: Class, group: &Group) -> Verdict {
    let (width, limit) = if class == Class::R600 { (1, 4) } else { (2, 2) };
    let all = group.slots.iter().flat_map(|(_, instr)| sources(instr));
    let params: Vec<_> =
        all.clone().map(|source| source.0).filter(|&number| number >= sel::PARAM).collect();
    require(params.iter().all(|&param| param == params[0]), "two parameters are read")?;
    let mut reads: Vec<_> = all
        .filter(|(number, _)| (sel::KCACHE..sel::KCACHE_END).contains(number))
        .map(|(number, channel)| (number, channel / width))
        .collect();
    reads.sort_unstable();
    reads.dedup();
    require(reads.len() <= limit, "too many constants are read")
}

struct Clause<'a> {
    start: &'a Instr,
    previous: Option<&'a Group>,
    /// The channels of the clause temporaries that have been written, as bits.
    temps: u32,
    has_address: bool,
    queued: u32,
}

impl<'a> Clause<'a> {
    fn advance(&mut self, group: &'a Group) -> Verdict {
        let verdict = group.slots.iter().try_for_each(|(_, instr)| self.reads(instr));
        for (_, instr) in &group.slots {
            if let Some(temp) =
                instr[Field::DstGpr].checked_sub(sel::CLAUSE_TEMPS).filter(|_| instr.writes())
            {
                self.temps |= 1 << (4 * temp + instr[Field::DstChan]);
            }
            self.has_address |= instr.op == Op::MOVA_INT;
            self.queued += u32::from(instr.op.format() == Format::Lds && instr.op.returns());
        }
        self.previous = Some(group);
        verdict
    }

    fn reads(&mut self, instr: &Instr) -> Verdict {
        let is_relative =
            instr.has(Field::DstRel) || Field::REL.iter().any(|&field| instr.has(field));
        require(
            !is_relative || self.has_address,
            "the address register is not loaded in this clause",
        )?;
        let previous = self.previous;
        let was_used =
            |slot| previous.is_some_and(|group| group.slots.iter().any(|used| used.0 == slot));
        for (number, channel) in sources(instr) {
            match number {
                sel::CLAUSE_TEMPS..sel::KCACHE => {
                    let bit = 4 * (number - sel::CLAUSE_TEMPS) + channel;
                    require(
                        self.temps >> bit & 1 != 0,
                        "a clause temporary is not written in this clause",
                    )?;
                }
                sel::KCACHE..sel::KCACHE_END => {
                    let [_, lock, _] = Field::KCACHE[(number - sel::KCACHE) as usize / 32];
                    require(number % 32 < 16 * self.start[lock], "a constant is not locked")?;
                }
                sel::LDS_POP => {
                    self.queued = self.queued.checked_sub(1).ok_or("the LDS queue is empty")?
                }
                sel::PV => require(was_used(channel as usize), "PV holds no result")?,
                sel::PS => require(was_used(T), "PS holds no result")?,
                _ => {}
            }
        }
        Ok(())
    }
}

fn fetches(class: Class, step: &Step) -> Verdict {
    require(step.fetches.len() <= class.fetches_per_clause(), "a fetch clause is too long")?;
    let mut written = Vec::new();
    for (address, instr) in &step.fetches {
        require(address % 4 == 0, "a fetch is not aligned")?;
        let selects = &Field::SRC[..if instr.op.format() == Format::Texture { 4 } else { 1 }];
        let is_fed =
            selects.iter().any(|&select| written.contains(&(instr[Field::SrcGpr], instr[select])));
        require(
            !is_fed || instr.op == Op::GET_BUFFER_RESINFO,
            "a fetch reads a result of its own clause",
        )?;
        let channels =
            (0..4).filter(|&channel| instr[Field::DST[channel as usize]] != swizzle::MASKED);
        written.extend(channels.map(|channel| (instr[Field::DstGpr], channel)));
    }
    Ok(())
}
