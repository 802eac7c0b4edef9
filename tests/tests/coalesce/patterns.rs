//! A generator of straight-line functions that are full of hazards for coalescing.

use std::collections::BTreeSet;

const SCALARS: &[(&str, u32)] =
    &[("i8", 1), ("i16", 2), ("i32", 4), ("float", 4), ("i64", 8), ("double", 8), ("i128", 16), ("i24", 3)];

pub struct Pattern {
    random: fastrand::Rng,
    is_typed: bool,
    pointer_bytes: u32,
    /// What most accesses use, so that they find neighbours.
    favourite: (&'static str, u32),
    bases: Vec<&'static str>,
    /// Offsets stay below this.
    reach: u32,
    next_offset: u32,
    body: Vec<String>,
    declarations: BTreeSet<String>,
    /// The type and name of everything loaded. The function returns it all.
    results: Vec<(String, String)>,
}

impl Pattern {
    /// A module that defines `@f`.
    pub fn generate(seed: u64) -> String {
        let mut random = fastrand::Rng::with_seed(seed);
        let bases = (0..random.u32(1..=2))
            .map(|_| random.choice(["%p", "%p", "%q", "%stack", "%global", "row", "row"]).unwrap());
        let mut pattern = Pattern {
            bases: bases.collect(),
            is_typed: random.u8(..4) == 0,
            pointer_bytes: if random.u8(..4) == 0 { 4 } else { 8 },
            favourite: SCALARS[random.usize(..6)],
            reach: random.choice([16, 32, 48, 96]).unwrap(),
            next_offset: 0,
            body: Vec::new(),
            declarations: BTreeSet::new(),
            results: Vec::new(),
            random,
        };
        pattern.module()
    }

    fn module(&mut self) -> String {
        let (bytes, array) = (self.pointer("i8"), self.pointer("[160 x i8]"));
        self.body.push("%slot = alloca [160 x i8], align 16".into());
        self.body.push(format!("%stack = getelementptr [160 x i8], {array} %slot, i32 0, i32 0"));
        self.body.push(format!("%global = getelementptr [160 x i8], {array} @global, i32 0, i32 0"));
        self.body.push("%i = and i32 %n, 3".into());
        let stores = self.random.choice([1, 3, 8]).unwrap();
        for _ in 0..self.random.u32(4..16) {
            match self.random.u32(..12) {
                0 => self.obstacle(),
                roll => self.access(roll <= stores),
            }
        }
        let ty = format!("{{ {} }}", self.results.iter().map(|(ty, _)| &**ty).collect::<Vec<_>>().join(", "));
        let mut all = "undef".to_owned();
        for (index, (field, value)) in self.results.clone().iter().enumerate() {
            all = self.value(format!("insertvalue {ty} {all}, {field} {value}, {index}"));
        }
        let [p, q] = [(); 2].map(|()| {
            let size = format!(" dereferenceable({})", self.random.u32(1..140));
            [" noalias", " align 16", &size]
                .map(|attribute| if self.random.u8(..3) == 0 { attribute } else { "" })
                .concat()
        });
        let (order, bits) = (self.pick(&["e", "e", "E"]), 8 * self.pointer_bytes);
        let initial: String = (0..160).map(|byte| format!("\\{:02X}", (byte * 7 + 1) % 256)).collect();
        format!(
            "target datalayout = \"{order}-p:{bits}:{bits}-i64:64\"\n@global = global [160 x i8] c\"{initial}\", align 16\n{}\n\
             define {ty} @f({bytes}{p} %p, {bytes}{q} %q, i32 %n, <4 x i1> %mask) {{\n  {}\n  ret {ty} {all}\n}}\n",
            Vec::from_iter(self.declarations.iter().cloned()).join("\n"),
            self.body.join("\n  ")
        )
    }

    fn access(&mut self, is_store: bool) {
        let (scalar, size) = if self.random.u8(..4) == 0 { self.pick(SCALARS) } else { self.favourite };
        let (ty, size) = match self.random.u8(..12) {
            0 | 1 if matches!(size, 1 | 2 | 4 | 8) => return self.gather_or_scatter(is_store, scalar, size),
            2 if size != 3 => (format!("<2 x {scalar}>"), 2 * size),
            3 => (self.pointer("i8"), self.pointer_bytes),
            _ => (scalar.to_owned(), size),
        };
        let offset = self.offset(size);
        let (address, pointer) = (self.address(offset, &ty), self.pointer(&ty));
        let align = if offset.is_multiple_of(4) && self.random.u8(..3) == 0 { 4 } else { 1 };
        if is_store {
            let value = self.data(&ty);
            self.body.push(format!("store {ty} {value}, {pointer} {address}, align {align}"));
        } else {
            let value = self.value(format!("load {ty}, {pointer} {address}, align {align}"));
            self.results.push((ty, value));
        }
    }

    fn gather_or_scatter(&mut self, is_store: bool, scalar: &str, size: u32) {
        let (start, step) = (self.offset(size).min(48), self.pick(&[1, 1, 2, 0]));
        let mut offsets = [0, 1, 2, 3].map(|lane| format!("i32 {}", lane * step));
        self.random.shuffle(&mut offsets);
        let offsets = format!("<4 x i32> <{}>", offsets.join(", "));
        let on = "<i1 true, i1 true, i1 true, i1 true>";
        let mask = format!(
            "<4 x i1> {}",
            self.pick(&[on, on, on, "%mask", "<i1 true, i1 false, i1 true, i1 false>"])
        );
        let ty = format!("<4 x {scalar}>");
        let data = format!("{ty} {}", self.data(&ty));
        let is_pseudo = self.random.bool();
        let (callee, mut args) = if is_pseudo {
            let base = format!("{} {}", self.pointer("i8"), self.address(start, "i8"));
            let verb = if is_store { "scatter" } else { "gather" };
            let mut args = vec![base, format!("i32 {size}"), offsets, mask.clone()];
            args.splice(3..3, is_store.then_some(data.clone()));
            (format!("__pseudo_{verb}_base_offsets32_{scalar}"), args)
        } else {
            let (base, pointer) = (self.address(start, scalar), self.pointer(scalar));
            let pointers = self.value(format!("getelementptr {scalar}, {pointer} {base}, {offsets}"));
            let lane = scalar.replace("float", "f32").replace("double", "f64");
            let (verb, pointee) =
                (if is_store { "scatter" } else { "gather" }, if self.is_typed { &lane } else { "" });
            let args =
                vec![format!("<4 x {pointer}> {pointers}"), "i32 1".into(), mask.clone(), data.clone()];
            (format!("llvm.masked.{verb}.v4{lane}.v4p0{pointee}"), args)
        };
        if is_store {
            args.rotate_right(usize::from(!is_pseudo));
            let call = self.call("void", &callee, &args, "");
            return self.body.push(call);
        }
        let call = self.call(&ty, &callee, &args, if is_pseudo { "nounwind readonly" } else { "" });
        let mut value = self.value(call);
        if is_pseudo {
            value = self.value(format!("select {mask}, {ty} {value}, {data}"));
        }
        self.results.push((ty, value));
    }

    fn obstacle(&mut self) {
        let offset = self.random.u32(..self.reach) / 4 * 4;
        let (address, bytes) = (self.address(offset, "i8"), self.pointer("i8"));
        let argument = format!("{bytes} {address}");
        let suffix = if self.is_typed { "p0i8" } else { "p0" };
        let line = match self.random.u8(..9) {
            0 => "fence seq_cst".into(),
            1 => format!("store volatile i8 7, {argument}"),
            2 => format!("atomicrmw add {argument}, i8 1 monotonic"),
            3 => self.call("void", "unknown", &[], ""),
            4 => self.call("void", "returns", &[], "nounwind willreturn"),
            5 => self.call("void", "may_hang", &[], "readnone"),
            6 => self.call("void", "takes", &[argument], "nounwind willreturn"),
            7 => self.call(
                "void",
                &format!("llvm.memset.{suffix}.i32"),
                &[argument, "i8 9".into(), "i32 5".into(), "i1 false".into()],
                "",
            ),
            _ => self.call(
                "void",
                &format!("llvm.lifetime.start.{suffix}"),
                &["i64 160".into(), format!("{bytes} %stack")],
                "",
            ),
        };
        if line.starts_with("atomicrmw") { drop(self.value(line)) } else { self.body.push(line) }
    }

    /// Declares `callee`. Each argument is a type and a value.
    fn call(&mut self, result: &str, callee: &str, args: &[String], attributes: &str) -> String {
        let type_of = |arg: &String| {
            arg[..if arg.starts_with('<') { arg.find('>').unwrap() + 1 } else { arg.find(' ').unwrap() }]
                .to_owned()
        };
        let types: Vec<_> = args.iter().map(type_of).collect();
        self.declarations.insert(format!("declare {result} @{callee}({}) {attributes}", types.join(", ")));
        format!("call {result} @{callee}({})", args.join(", "))
    }

    /// Mostly just after the last access.
    fn offset(&mut self, size: u32) -> u32 {
        let offset = match self.random.u8(..8) {
            0 => self.random.u32(..self.reach),
            1 | 2 => self.random.u32(..self.reach) / size * size,
            _ => self.next_offset % self.reach,
        };
        self.next_offset = offset + size;
        offset
    }

    /// A pointer to a `ty` at `offset` from some base.
    fn address(&mut self, mut offset: u32, ty: &str) -> String {
        let bytes = self.pointer("i8");
        let mut base = self.bases[self.random.usize(..self.bases.len())].to_owned();
        if base == "row" {
            // Part of the offset hides in index arithmetic, which may or may not be safe to look through.
            let words = self.random.u32(..=(offset / 4).min(5));
            offset -= 4 * words;
            let scaled = self.pick(&["shl i32 %i, 2", "mul nsw i32 %i, 4", "shl nuw i32 %i, 2"]);
            let scaled = self.value(scaled.into());
            let op = self.pick(&["add", "add nsw", "add nuw", "or"]);
            let mut index = format!("i32 {}", self.value(format!("{op} i32 {scaled}, {words}")));
            if let Some(extension) = self.pick(&[None, Some("sext"), Some("zext")]) {
                index = format!("i64 {}", self.value(format!("{extension} {index} to i64")));
            }
            let (row, words) = (self.cast("%p".into(), "i8", "i32"), self.pointer("i32"));
            let word = self.value(format!("getelementptr i32, {words} {row}, {index}"));
            base = self.cast(word, "i32", "i8");
        }
        let flag = self.pick(&["", "inbounds "]);
        let address = self.value(format!("getelementptr {flag}i8, {bytes} {base}, i32 {offset}"));
        self.cast(address, "i8", ty)
    }

    /// Something to store: a value that was loaded, a constant, or poison.
    fn data(&mut self, ty: &str) -> String {
        let loaded = self.results.iter().filter(|(own, _)| own == ty).map(|(_, value)| value.clone());
        let (loaded, number) = (self.random.choice(loaded.collect::<Vec<_>>()), self.random.u8(1..100));
        match (self.random.u8(..8), loaded) {
            (0, _) => "poison".into(),
            (1, _) => "zeroinitializer".into(),
            (2..5, Some(value)) => value,
            _ if ty == self.pointer("i8") => "%global".into(),
            _ if ty.starts_with('<') => {
                let (lanes, scalar) = ty[1..ty.len() - 1].split_once(" x ").unwrap();
                let lanes: Vec<_> = (0..lanes.parse().unwrap())
                    .map(|_: u32| format!("{scalar} {}", self.constant(scalar)))
                    .collect();
                format!("<{}>", lanes.join(", "))
            }
            _ if ty == "i32" => self.value(format!("add i32 %n, {number}")),
            _ => self.constant(ty),
        }
    }

    fn constant(&mut self, scalar: &str) -> String {
        match self.random.i8(..) {
            0..10 => "poison".into(),
            number if scalar.starts_with('i') => number.to_string(),
            number => format!("{number}.5"),
        }
    }

    fn cast(&mut self, pointer: String, from: &str, to: &str) -> String {
        if self.is_typed && from != to {
            self.value(format!("bitcast {from}* {pointer} to {to}*"))
        } else {
            pointer
        }
    }

    fn pointer(&self, pointee: &str) -> String {
        if self.is_typed { format!("{pointee}*") } else { "ptr".into() }
    }

    fn value(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.body.len());
        self.body.push(format!("{name} = {instruction}"));
        name
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }
}
