//! Random kernels with no data race and no divergent barrier.
//!
//! Variables live in allocas, as at -O0, so the pass makes the phis. Those named `u` only ever get
//! what all work-items share, and only they decide whether a barrier is reached.

use fastrand::Rng;

#[derive(Clone, Copy)]
struct Scope<'a> {
    depth: u32,
    /// Whether all work-items are here together.
    together: bool,
    /// Where `continue` and `break` go, and whether all work-items of that loop must stay together.
    innermost: Option<(&'a str, &'a str, bool)>,
}

struct Writer {
    rng: Rng,
    axes: usize,
    slots: Vec<String>,
    lines: Vec<String>,
    names: usize,
}

/// The kernel `@k(ptr %out, ptr %tile, i64 %seed)`, and its number of dimensions.
pub fn kernel(seed: u64) -> (String, usize) {
    let mut rng = Rng::with_seed(seed);
    let axes = rng.usize(1..=3);
    let slots = ["u0", "u1", "v0", "v1", "v2", "v3"].map(String::from).into();
    let mut writer = Writer { rng, axes, slots, lines: Vec::new(), names: 0 };
    for slot in writer.slots.clone() {
        writer.assign(&slot);
    }
    writer.statements(Scope { depth: 0, together: true, innermost: None }, 7);
    for slot in writer.slots.clone().iter().take(6) {
        let value = writer.value(format!("load i64, ptr %{slot}"));
        writer.emit(&value);
    }

    let mut text = String::from("declare void @__acpp_cbs_barrier() convergent\n");
    let mut launch = String::new();
    for axis in ["x", "y", "z"] {
        for (name, global) in [("id", "local_id"), ("size", "local_size"), ("group", "group_id")] {
            text += &format!("@__acpp_cbs_{global}_{axis} = external global i64\n");
            launch += &format!("  %{name}.{axis} = load i64, ptr @__acpp_cbs_{global}_{axis}\n");
        }
    }
    let slots: String = writer.slots.iter().map(|slot| format!("  %{slot} = alloca i64\n")).collect();
    let body = writer.lines.join("\n");
    text += &format!(
        r#"define void @k(ptr noalias %out, ptr noalias %tile, i64 %seed) {{
entry:
{slots}  %private = alloca [4 x i64]
{launch}  %plane = mul i64 %id.z, %size.y
  %row = add i64 %plane, %id.y
  %before = mul i64 %row, %size.x
  %item = add i64 %before, %id.x
  %area = mul i64 %size.x, %size.y
  %items = mul i64 %area, %size.z
  %mine = getelementptr i64, ptr %out, i64 %item
  store i64 0, ptr %mine
  store [4 x i64] [i64 1, i64 2, i64 3, i64 4], ptr %private
{zeros}
{body}
  ret void
}}
!hipsycl.sscp.annotations = !{{!0, !1}}
!0 = !{{ptr @k, !"kernel", i32 1}}
!1 = !{{ptr @k, !"hipsycl_kernel_dimension", i32 {axes}}}
"#,
        zeros = writer
            .slots
            .iter()
            .map(|slot| format!("  store i64 0, ptr %{slot}"))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    (text, axes)
}

impl Writer {
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn line(&mut self, text: String) {
        self.lines.push(format!("  {text}"));
    }

    fn value(&mut self, operation: String) -> String {
        let name = self.name("%t");
        self.line(format!("{name} = {operation}"));
        name
    }

    fn label(&mut self, name: &str) {
        self.lines.push(format!("{name}:"));
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn expression(&mut self, uniform: bool, depth: u32) -> String {
        let axis = self.pick(&["x", "y", "z"][..self.axes]);
        let kinds = if depth == 0 { 0..6 } else { 0..12 };
        match (self.rng.u32(kinds), uniform) {
            (0, _) => self.rng.i32(-2..9).to_string(),
            (1, _) => self.pick(&["%seed", &format!("%size.{axis}"), &format!("%group.{axis}")]).to_owned(),
            (2, _) | (3..=5, true) => {
                let slot = self.pick(&["u0", "u1"]);
                self.value(format!("load i64, ptr %{slot}"))
            }
            (3, false) => format!("%id.{axis}"),
            (4 | 5, false) => {
                let slot = self.pick(&["v0", "v1", "v2", "v3"]);
                self.value(format!("load i64, ptr %{slot}"))
            }
            (6, _) => {
                let (value, op, by) = (
                    self.expression(uniform, depth - 1),
                    self.pick(&["mul", "shl", "lshr", "udiv"]),
                    self.rng.u32(1..5),
                );
                self.value(format!("{op} i64 {value}, {by}"))
            }
            (7, _) => {
                let (value, extension) = (self.expression(uniform, depth - 1), self.pick(&["zext", "sext"]));
                let narrow = self.value(format!("trunc i64 {value} to i2"));
                self.value(format!("{extension} i2 {narrow} to i64"))
            }
            (8, _) => {
                let condition = self.condition(uniform);
                let (a, b) = (self.expression(uniform, depth - 1), self.expression(uniform, depth - 1));
                self.value(format!("select i1 {condition}, i64 {a}, i64 {b}"))
            }
            _ => {
                let op = self.pick(&["add", "add", "sub", "sub", "mul", "xor"]);
                let (a, b) = (self.expression(uniform, depth - 1), self.expression(uniform, depth - 1));
                self.value(format!("{op} i64 {a}, {b}"))
            }
        }
    }

    fn condition(&mut self, uniform: bool) -> String {
        let (a, b, mask) = (self.expression(uniform, 0), self.expression(uniform, 0), self.pick(&[1, 2, 3]));
        let sum = self.value(format!("add i64 {a}, {b}"));
        let bits = self.value(format!("and i64 {sum}, {mask}"));
        self.value(format!("icmp eq i64 {bits}, 0"))
    }

    /// A `v` often gets a uniform value too: those are what a wrong analysis would share.
    fn assign(&mut self, slot: &str) {
        let uniform = slot.starts_with('u') || self.rng.bool();
        let value = self.expression(uniform, 2);
        self.line(format!("store i64 {value}, ptr %{slot}"));
    }

    fn emit(&mut self, value: &str) {
        let old = self.value("load i64, ptr %mine".into());
        let scaled = self.value(format!("mul i64 {old}, 31"));
        let sum = self.value(format!("add i64 {scaled}, {value}"));
        self.line(format!("store i64 {sum}, ptr %mine"));
    }

    /// The address of a random element among the first `count` of `array`.
    fn element(&mut self, array: &str, count: &str) -> String {
        let index = self.expression(false, 1);
        let index = self.value(format!("urem i64 {index}, {count}"));
        self.value(format!("getelementptr i64, ptr {array}, i64 {index}"))
    }

    fn barrier(&mut self) {
        self.line("call void @__acpp_cbs_barrier()".into());
    }

    fn statements(&mut self, scope: Scope, most: u32) {
        for _ in 0..self.rng.u32(most / 2..=most) {
            self.statement(scope);
        }
    }

    fn statement(&mut self, scope: Scope) {
        let target = self.pick(&["v0", "v1", "v2", "v3"]);
        match self.rng.u32(0..16) {
            0 | 1 if scope.together => self.barrier(),
            2 if scope.together => {
                let (value, own) =
                    (self.expression(false, 1), self.value("getelementptr i64, ptr %tile, i64 %item".into()));
                self.line(format!("store i64 {value}, ptr {own}"));
                self.barrier();
                let other = self.element("%tile", "%items");
                let value = self.value(format!("load i64, ptr {other}"));
                self.line(format!("store i64 {value}, ptr %{target}"));
                self.barrier();
            }
            3 if scope.together => {
                let slot = self.pick(&["u0", "u1"]);
                self.assign(slot);
            }
            4 => {
                let (value, element) = (self.expression(false, 1), self.element("%private", "4"));
                let old = self.value(format!("load i64, ptr {element}"));
                self.line(format!("store i64 {value}, ptr {element}"));
                self.line(format!("store i64 {old}, ptr %{target}"));
            }
            5 => {
                let value = self.expression(false, 1);
                self.emit(&value);
            }
            6..=8 if scope.depth < 3 => self.branch(scope),
            9 | 10 if scope.depth < 3 => self.repeat(scope),
            11 | 12 => self.jump(scope),
            _ => self.assign(target),
        }
    }

    fn branch(&mut self, scope: Scope) {
        let uniform = self.rng.bool();
        let condition = self.condition(uniform);
        let [then, otherwise, join] = ["then", "else", "join"].map(|stem| self.name(stem));
        self.line(format!("br i1 {condition}, label %{then}, label %{otherwise}"));
        for arm in [then, otherwise] {
            self.label(&arm);
            self.statements(
                Scope { depth: scope.depth + 1, together: scope.together && uniform, ..scope },
                3,
            );
            self.line(format!("br label %{join}"));
        }
        self.label(&join);
    }

    fn repeat(&mut self, scope: Scope) {
        let uniform = self.rng.bool();
        let together = scope.together && uniform && self.rng.u32(..4) > 0;
        let [counter, head, body, done] = ["i", "head", "body", "done"].map(|stem| self.name(stem));
        self.slots.push(counter.clone());
        let limit = self.expression(uniform, 1);
        let limit = self.value(format!("and i64 {limit}, 3"));
        self.line(format!("store i64 0, ptr %{counter}"));
        self.line(format!("br label %{head}"));
        self.label(&head);
        let round = self.value(format!("load i64, ptr %{counter}"));
        let next = self.value(format!("add i64 {round}, 1"));
        self.line(format!("store i64 {next}, ptr %{counter}"));
        if self.rng.bool() {
            let target = self.pick(&["v0", "v1", "v2", "v3"]);
            self.line(format!("store i64 {round}, ptr %{target}"));
        }
        let more = self.value(format!("icmp ult i64 {round}, {limit}"));
        self.line(format!("br i1 {more}, label %{body}, label %{done}"));
        self.label(&body);
        self.statements(
            Scope { depth: scope.depth + 1, together, innermost: Some((&head, &done, together)) },
            4,
        );
        self.line(format!("br label %{head}"));
        self.label(&done);
    }

    /// A conditional `continue`, `break` or `return`.
    fn jump(&mut self, scope: Scope) {
        let (leave, uniform) = match scope.innermost {
            Some((_, _, true)) | None if !scope.together => return,
            Some((head, done, together)) => {
                (format!("br label %{}", self.pick(&[head, done])), together || self.rng.bool())
            }
            None if scope.depth > 0 => ("ret void".into(), true),
            None => return,
        };
        let condition = self.condition(uniform);
        let [jump, stay] = ["jump", "stay"].map(|stem| self.name(stem));
        self.line(format!("br i1 {condition}, label %{jump}, label %{stay}"));
        self.label(&jump);
        self.statement(Scope { depth: 3, together: false, innermost: None });
        self.line(leave);
        self.label(&stay);
    }
}
