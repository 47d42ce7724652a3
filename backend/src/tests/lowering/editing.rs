//! Programs that are built from nothing and edited, then printed and interpreted.

use expect_test::expect;
use ir_syntax::ir::Stage;
use ir_syntax::ops::{AluOp, Intrinsic};
use nir::{
    BlockRef, Builder, Cursor, If, Indices, Local, Loop, Node, Operation, Origin, Program, Srcs,
    Value, alu, first_block, last_block,
};

use super::{for_chip, lowered, reparse, run};

const INVOCATIONS: u32 = 4;

fn empty() -> (Program, BlockRef) {
    let mut program = Program::empty(Stage::Compute);
    program.workgroup_size = Some([INVOCATIONS, 1, 1]);
    let first = first_block(&program.body);
    (program, first)
}

fn invocation(b: &mut Builder) -> Value {
    b.load(Intrinsic::load_local_invocation_index, &[], Indices::default(), (32, 1))
}

/// Stores to the invocation's word of the buffer.
fn store(b: &mut Builder, index: Value, value: Value) {
    let srcs = [value, b.constant(0, 32), alu!(b, (ishl index 2)).value];
    let indices = Indices::with(|it| (it.write_mask, it.align_mul) = (1, 4));
    b.store(Intrinsic::store_ssbo, &srcs, indices);
}

#[track_caller]
fn results(program: &Program) -> Vec<u32> {
    assert_eq!(program.problems(), [""; 0], "in\n{program}");
    words(&run(&reparse(program), &[0; 4 * INVOCATIONS as usize]).unwrap())
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[test]
fn a_shader_is_built_edited_and_run() {
    let (mut program, first) = empty();
    let (index, square, sum) = program.insert(Cursor::End(first), |b| {
        let index = invocation(b);
        let square = alu!(b, (imul index index)).value;
        let sum = alu!(b, (iadd square 10)).value;
        store(b, index, sum);
        (index, square, sum)
    });
    assert_eq!(results(&program), [10, 11, 14, 19]);

    let twice = program.insert(Cursor::After(program[sum].def), |b| alu!(b, (iadd sum sum)).value);
    program.replace_uses(sum, twice);
    assert_eq!(results(&program), [20, 22, 28, 38]);

    let negated = program.insert(Cursor::Before(program[square].def), |b| alu!(b, (ineg index)));
    program.replace_uses(square, negated.value);
    program.remove_dead_code();
    assert_eq!(results(&program), [20, 18, 16, 14]);

    program.remove(program[sum].def);
    program.remove_dead_code();
    expect![[r#"
        shader: MESA_SHADER_COMPUTE
        workgroup_size: 4, 1, 1
        decl_function main () (entrypoint)

        impl main {
            block b0:  // preds:
            32 %0 = @load_local_invocation_index
            32 %1 = undefined
            32 %2 = iadd %1, %1
            32 %3 = load_const (0x00000000 = 0.000000)
            32 %4 = load_const (0x00000002 = 0.000000)
            32 %5 = ishl %0, %4 (0x2)
            @store_ssbo (%2, %3 (0x0), %5) (wrmask=x, access=none, align_mul=4, align_offset=0)
            // succs: b1
            block b1:  // preds: b0
        }
    "#]]
    .assert_eq(&program.to_string());
}

/// Random control flow around arithmetic on a few locals.
struct Generator {
    program: Program,
    rng: fastrand::Rng,
    locals: [Local; 3],
}

impl Generator {
    /// Also gives the invocation's index.
    fn generate(seed: u64) -> (Program, Value) {
        let (mut program, first) = empty();
        let locals = [(); 3].map(|()| program.add_local());
        let index = program.insert(Cursor::End(first), |b| {
            let index = invocation(b);
            locals.iter().for_each(|&local| b.write_local(local, index));
            index
        });
        let mut generator = Generator { program, rng: fastrand::Rng::with_seed(seed), locals };
        let body = generator.list(first, 3);
        let mut program = generator.program;
        program.body = body;
        program.insert(Cursor::End(last_block(&program.body)), |b| {
            let [x, y, z] = locals.map(|local| b.read_local(local, 32));
            let all = alu!(b, (ixor x (iadd y (ishl z 1)))).value;
            store(b, index, all);
        });
        (program, index)
    }

    fn list(&mut self, mut block: BlockRef, depth: u8) -> Vec<Node> {
        let mut list = Vec::new();
        for _ in 0..self.rng.u8(..=depth) {
            let condition = self.arithmetic(block);
            let node = if self.rng.bool() {
                let sides = [(); 2].map(|()| {
                    let first = self.program.add_block();
                    self.list(first, depth - 1)
                });
                branch(condition, sides)
            } else {
                self.counted_loop(block, depth)
            };
            list.extend([Node::Block(block), node]);
            block = self.program.add_block();
        }
        self.arithmetic(block);
        list.push(Node::Block(block));
        list
    }

    /// Assigns a local, and gives a condition.
    fn arithmetic(&mut self, block: BlockRef) -> Value {
        use AluOp::{iadd, imul, isub, ixor, umax};
        let [to, x, y] = [(); 3].map(|()| self.rng.choice(self.locals).unwrap());
        let op = self.rng.choice([iadd, isub, imul, ixor, umax]).unwrap();
        let number = self.rng.u32(..);
        self.program.insert(Cursor::End(block), |b| {
            let (x, y) = (b.read_local(x, 32), b.read_local(y, 32));
            let result = alu!(b, ([op] x (iadd y number))).value;
            b.write_local(to, result);
            alu!(b, (ilt result x)).value
        })
    }

    /// Runs up to three times, and may start again early.
    fn counted_loop(&mut self, before: BlockRef, depth: u8) -> Node {
        let counter = self.program.add_local();
        self.program.insert(Cursor::End(before), |b| {
            let seed = b.read_local(self.locals[0], 32);
            let count = alu!(b, (iand seed 3)).value;
            b.write_local(counter, count);
        });
        let [head, middle, rest] = [(); 3].map(|()| self.program.add_block());
        let is_done = self.program.insert(Cursor::End(head), |b| {
            let count = b.read_local(counter, 32);
            let next = alu!(b, (isub count 1)).value;
            b.write_local(counter, next);
            alu!(b, (ieq count 0)).value
        });
        let skips = self.arithmetic(middle);
        let mut body = vec![
            Node::Block(head),
            self.jump_if(is_done, Operation::Break),
            Node::Block(middle),
            self.jump_if(skips, Operation::Continue),
        ];
        body.extend(self.list(rest, depth - 1));
        let origin = Origin::NONE;
        Node::Loop(Loop { body, origin, divergent_break: false, divergent_continue: false })
    }

    fn jump_if(&mut self, condition: Value, jump: Operation) -> Node {
        let blocks = [(); 2].map(|()| self.program.add_block());
        self.program.insert(Cursor::End(blocks[0]), |b| b.effect(jump, Srcs::new()));
        branch(condition, blocks.map(|block| vec![Node::Block(block)]))
    }
}

fn branch(condition: Value, [then_body, else_body]: [Vec<Node>; 2]) -> Node {
    Node::If(If { condition, then_body, else_body, origin: Origin::NONE })
}

#[test]
fn random_programs_read_back_and_keep_their_results() {
    for seed in 0..40 {
        let (mut program, index) = Generator::generate(seed);
        let with_registers = super::parse(&program.to_string());
        let expected = words(&run(&with_registers, &[0; 16]).unwrap());
        program.restore_ssa();
        assert_eq!(results(&program), expected, "in\n{program}");
        let same = program.insert(Cursor::After(program[index].def), |b| alu!(b, (ior index 0)));
        program.replace_uses(index, same.value);
        program.remove_dead_code();
        assert_eq!(results(&program), expected, "in\n{program}");
        assert_eq!(results(&lowered(&with_registers, &for_chip("gfx1030"))), expected);
    }
}

#[test]
fn any_instruction_can_be_removed() {
    for seed in 0..10 {
        let (mut program, _) = Generator::generate(seed);
        program.restore_ssa();
        // One that is undefined and in use would stay as it is.
        for instr in program.instr_order().filter(|&it| program[it].op != Operation::Undef) {
            let mut edited = program.clone();
            edited.remove(instr);
            if program[instr].op.is_jump() {
                edited.restore_ssa();
            }
            assert_eq!(edited.problems(), [""; 0], "without {:?} in\n{program}", program[instr]);
            assert_ne!(program.difference(&edited), None, "{:?}", program[instr]);
        }
    }
}
