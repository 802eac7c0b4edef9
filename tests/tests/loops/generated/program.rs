//! Random functions in the style of `clang -O0`. Each ends, and none has undefined behaviour.

use fastrand::Rng;

const VARIABLES: usize = 4;
const MAX_DEPTH: usize = 3;

pub struct Generator {
    random: Rng,
    code: String,
    names: usize,
    /// For each loop around the current statement, where `continue` and `break` go.
    jumps: Vec<[String; 2]>,
}

/// `define i32 @name(i32, i32)`
pub fn function(name: &str, seed: u64) -> String {
    let mut generator =
        Generator { random: Rng::with_seed(seed), code: String::new(), names: 0, jumps: Vec::new() };
    let slots = (0..VARIABLES)
        .map(|index| format!("v{index}"))
        .chain((0..MAX_DEPTH).map(|depth| format!("i{depth}")));
    for (slot, start) in slots.chain(["fuel".into()]).zip(["%a", "%b", "1", "2", "0", "0", "0", "20"]) {
        generator.line(format!("%{slot} = alloca i32\n  store i32 {start}, ptr %{slot}"));
    }
    (0..3).for_each(|_| generator.statement(0));
    generator.fall_into("done");
    let result = (0..VARIABLES).fold("0".to_owned(), |hash, index| {
        let (scaled, variable) =
            (generator.value(format!("mul i32 {hash}, 31")), generator.load(&format!("v{index}")));
        generator.value(format!("add i32 {scaled}, {variable}"))
    });
    format!(
        "define i32 @{name}(i32 noundef %a, i32 noundef %b) {{\nentry:\n{}  ret i32 {result}\n}}\n",
        generator.code
    )
}

impl Generator {
    fn line(&mut self, text: String) {
        self.code += &format!("  {text}\n");
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn value(&mut self, text: String) -> String {
        let name = self.fresh("%t");
        self.line(format!("{name} = {text}"));
        name
    }

    fn load(&mut self, slot: &str) -> String {
        self.value(format!("load i32, ptr %{slot}"))
    }

    fn end_block(&mut self, terminator: String, next: &str) {
        self.code += &format!("  {terminator}\n{next}:\n");
    }

    fn fall_into(&mut self, label: &str) {
        self.end_block(format!("br label %{label}"), label);
    }

    fn operand(&mut self) -> String {
        let (variable, depth) = (self.random.usize(..VARIABLES), self.random.usize(..MAX_DEPTH));
        match self.random.u8(..5) {
            0 => self.random.i32(-9..9).to_string(),
            1 => self.load(&format!("i{depth}")),
            _ => self.load(&format!("v{variable}")),
        }
    }

    fn low_bits(&mut self) -> String {
        let (operand, mask) = (self.operand(), self.random.choice([1, 3, 7]).unwrap());
        self.value(format!("and i32 {operand}, {mask}"))
    }

    fn condition(&mut self) -> String {
        if self.random.u8(..6) == 0 {
            return self.random.bool().to_string();
        }
        let bits = self.low_bits();
        self.value(format!("icmp eq i32 {bits}, 1"))
    }

    fn statements(&mut self, depth: usize) {
        (0..self.random.usize(..3)).for_each(|_| self.statement(depth));
    }

    fn statement(&mut self, depth: usize) {
        match self.random.u8(if depth < MAX_DEPTH { 0 } else { 7 }..13) {
            0..4 => self.counted_loop(depth),
            4 => self.branch(depth),
            5 => self.switch(depth),
            6 => self.tangle(depth),
            7..9 => self.jump(),
            _ => self.assignment(),
        }
    }

    fn assignment(&mut self) {
        let (mut value, target) = (self.operand(), self.random.usize(..VARIABLES));
        if let Some(op) =
            self.random.choice([Some("add"), Some("mul"), Some("xor"), Some("sub"), None]).unwrap()
        {
            let other = self.operand();
            value = self.value(format!("{op} i32 {value}, {other}"));
        }
        self.line(format!("store i32 {value}, ptr %v{target}"));
    }

    /// `continue`, `break` or `return`, out of any number of loops. Some leave unreachable code.
    fn jump(&mut self) {
        let targets: Vec<_> = self.jumps.iter().flatten().cloned().chain(["done".into()]).collect();
        let (target, next) = (self.random.choice(targets).unwrap(), self.fresh("stay"));
        let condition = self.condition();
        let terminator = match self.random.u8(..12) {
            0 => format!("br label %{target}"),
            _ => format!("br i1 {condition}, label %{target}, label %{next}"),
        };
        self.end_block(terminator, &next);
    }

    fn branch(&mut self, depth: usize) {
        let (condition, [then, other, end]) =
            (self.condition(), ["then", "else", "end"].map(|stem| self.fresh(stem)));
        self.end_block(format!("br i1 {condition}, label %{then}, label %{other}"), &then);
        self.statements(depth + 1);
        self.end_block(format!("br label %{end}"), &other);
        self.statements(depth + 1);
        self.fall_into(&end);
    }

    fn switch(&mut self, depth: usize) {
        let (key, labels) = (self.low_bits(), [(); 3].map(|()| self.fresh("case")));
        let cases: String =
            (0..4).map(|key| format!("i32 {key}, label %{} ", labels[self.random.usize(..3)])).collect();
        self.end_block(format!("switch i32 {key}, label %{} [ {cases}]", labels[2]), &labels[0]);
        for next in &labels[1..] {
            self.statements(depth + 1);
            self.fall_into(next);
        }
    }

    /// Blocks that jump among themselves until the fuel runs out, often irreducibly.
    fn tangle(&mut self, depth: usize) {
        let (labels, end) = ([(); 3].map(|()| self.fresh("knot")), self.fresh("untied"));
        for next in &labels {
            self.jump_among(&labels, next);
            self.statements(depth + 1);
            let (fuel, more) = (self.load("fuel"), self.fresh("more"));
            let (less, is_left) =
                (self.value(format!("sub i32 {fuel}, 1")), self.value(format!("icmp sgt i32 {fuel}, 0")));
            self.line(format!("store i32 {less}, ptr %fuel"));
            self.end_block(format!("br i1 {is_left}, label %{more}, label %{end}"), &more);
        }
        self.jump_among(&labels, &end);
    }

    fn jump_among(&mut self, labels: &[String], next: &str) {
        let (condition, other) = (self.condition(), &labels[self.random.usize(..labels.len())]);
        self.end_block(format!("br i1 {condition}, label %{other}, label %{next}"), next);
    }

    fn counted_loop(&mut self, depth: usize) {
        let counter = format!("i{depth}");
        let [head, body, step, exit] = ["head", "body", "step", "exit"].map(|stem| self.fresh(stem));
        let bound = match self.random.u8(..6) {
            0 => self.low_bits(),
            1 if depth > 0 => self.load(&format!("i{}", depth - 1)),
            _ => self.random.u8(..5).to_string(),
        };
        let test = |this: &mut Generator, inside: &str, next: &str| {
            let value = this.load(&counter);
            let more = this.value(format!("icmp slt i32 {value}, {bound}"));
            this.end_block(format!("br i1 {more}, label %{inside}, label %{exit}"), next);
        };
        self.line(format!("store i32 0, ptr %{counter}"));
        self.fall_into(&head);
        let shape = self.random.u8(..3);
        if shape > 0 {
            test(self, &body, &body);
        }
        // With the step at the top, each `continue` is a latch of its own.
        if shape == 2 {
            self.advance(&counter);
        }
        self.jumps.push([if shape == 2 { &head } else { &step }.clone(), exit.clone()]);
        (0..2).for_each(|_| self.statements(depth + 1));
        self.jumps.pop();
        self.fall_into(&step);
        if shape < 2 {
            self.advance(&counter);
        }
        if shape == 0 { test(self, &head, &exit) } else { self.end_block(format!("br label %{head}"), &exit) }
    }

    /// Adds 1 or 2 to `counter`, directly or by way of a vector.
    fn advance(&mut self, counter: &str) {
        let (value, step, other) = (self.load(counter), self.random.u8(1..3), self.operand());
        let next = if self.random.bool() {
            self.value(format!("add nsw i32 {value}, {step}"))
        } else {
            let first = self.value(format!("insertelement <2 x i32> poison, i32 {other}, i32 0"));
            let both = self.value(format!("insertelement <2 x i32> {first}, i32 {value}, i32 1"));
            let negated = self.value(format!("sub <2 x i32> <i32 5, i32 0>, {both}"));
            let swapped = self.value(format!(
                "shufflevector <2 x i32> {both}, <2 x i32> {negated}, <2 x i32> <i32 3, i32 2>"
            ));
            let sum = self.value(format!("sub <2 x i32> <i32 {step}, i32 7>, {swapped}"));
            let by_product = self.value(format!("extractelement <2 x i32> {sum}, i32 1"));
            self.line(format!("store i32 {by_product}, ptr %v2"));
            self.value(format!("extractelement <2 x i32> {sum}, i32 0"))
        };
        self.line(format!("store i32 {next}, ptr %{counter}"));
    }
}
