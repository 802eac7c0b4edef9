//! The `target datalayout` string: byte order, pointer sizes and alignments.

#[derive(Clone, Debug, PartialEq)]
pub struct DataLayout {
    /// False if the module gives neither a layout nor a triple that implies one, so that LLVM's
    /// defaults stand in.
    pub is_known: bool,
    pub big_endian: bool,
    pub alloca_space: u32,
    pub program_space: u32,
    pub globals_space: u32,
    /// The `n` list: the integer widths that the processor has.
    pub native_widths: Vec<u32>,
    non_integral: Vec<u32>,
    // In these lists, a later entry overrides an earlier one.
    pointers: Vec<(u32, PointerLayout)>,
    // ABI alignments in bytes, by width in bits.
    ints: Vec<(u64, u64)>,
    floats: Vec<(u64, u64)>,
    vectors: Vec<(u64, u64)>,
    pub(super) aggregate_align: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct PointerLayout {
    bits: u32,
    align: u64,
    index_bits: u32,
}

/// What LLVM assumes for a module that names its target but gives no layout, by the start of the
/// triple. Only the parts that oword reads are here.
const TARGETS: &[(&[&str], &str)] = &[
    (&["x86_64", "amd64"], "p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64"),
    (&["aarch64_be"], "E-i64:64-i128:128-n32:64"),
    (&["arm64_32", "aarch64_32", "wasm32"], "p:32:32-i64:64-i128:128-n32:64"),
    (
        &["aarch64", "arm64", "riscv64", "wasm64", "loongarch64", "powerpc64le", "ppc64le"],
        "i64:64-i128:128-n32:64",
    ),
    (&["powerpc64", "ppc64"], "E-i64:64-i128:128-n32:64"),
    (&["armeb", "thumbeb"], "E-p:32:32-i64:64-v128:64:128-n32"),
    (&["arm", "thumb"], "p:32:32-i64:64-v128:64:128-n32"),
    (&["riscv32"], "p:32:32-i64:64-n32"),
    (&["i386-pc-win", "i686-pc-win"], "p:32:32-i64:64-i128:128-f80:128-n8:16:32"),
    (&["i386", "i486", "i586", "i686"], "p:32:32-i128:128-f64:32:64-f80:32-n8:16:32"),
    (&["nvptx64"], "p6:32:32-i64:64-i128:128-i256:256-n16:32:64"),
    (&["nvptx"], "p:32:32-i64:64-i128:128-i256:256-n16:32:64"),
    (
        &["amdgcn"],
        "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-n32:64-A5-G1-ni:7:8:9",
    ),
    (&["spir64", "spirv64"], "i64:64-G1"),
    (&["spir-", "spirv32"], "p:32:32-i64:64-G1"),
];

impl Default for DataLayout {
    fn default() -> DataLayout {
        DataLayout {
            is_known: false,
            big_endian: false,
            alloca_space: 0,
            program_space: 0,
            globals_space: 0,
            native_widths: Vec::new(),
            non_integral: Vec::new(),
            pointers: [(0, PointerLayout { bits: 64, align: 8, index_bits: 64 })].into(),
            ints: [(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: Vec::new(),
            vectors: Vec::new(),
            aggregate_align: 1,
        }
    }
}

impl DataLayout {
    /// Reads a layout string, or returns the part of it that makes no sense.
    pub fn parse(text: &str) -> Result<DataLayout, &str> {
        let mut layout = DataLayout { is_known: true, ..DataLayout::default() };
        for part in text.split('-').filter(|part| !part.is_empty()) {
            layout.read_part(part).ok_or(part)?;
        }
        Ok(layout)
    }

    pub fn for_triple(triple: &str) -> Option<DataLayout> {
        let triple = format!("{triple}-");
        let (_, text) =
            TARGETS.iter().find(|(starts, _)| starts.iter().any(|start| triple.starts_with(start)))?;
        DataLayout::parse(text).ok()
    }

    fn read_part(&mut self, part: &str) -> Option<()> {
        let (key, rest) = part.split_at(part.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(part.len()));
        if key.starts_with(['m', 'S', 'F', 's']) {
            return Some(()); // Mangling, and the alignment of the stack and of functions.
        }
        // An address space may have a name in parentheses, and a number that is left out is 0.
        let number = |field: &str| match field.split('(').next() {
            Some("") => Some(0),
            digits => digits?.parse::<u32>().ok(),
        };
        let numbers = rest.split(':').map(number).collect::<Option<Vec<u32>>>()?;
        let bytes = |bits: u32| Some(u64::from(bits / 8).max(1)).filter(|bytes| bytes.is_power_of_two());
        match (key, &numbers[..]) {
            ("e" | "E", _) => self.big_endian = key == "E",
            ("A", &[space]) => self.alloca_space = space,
            ("P", &[space]) => self.program_space = space,
            ("G", &[space]) => self.globals_space = space,
            ("n", _) => self.native_widths = numbers,
            ("ni", [_, spaces @ ..]) => self.non_integral.extend(spaces),
            ("a", &[_, align, ..]) => self.aggregate_align = bytes(align)?,
            // Byte offsets are written as a `getelementptr` over `i8`. LLVM refuses this too.
            ("i", &[8, align, ..]) if align > 8 => return None,
            ("i", &[bits, align, ..]) => self.ints.push((bits.into(), bytes(align)?)),
            ("f", &[bits, align, ..]) => self.floats.push((bits.into(), bytes(align)?)),
            ("v", &[bits, align, ..]) => self.vectors.push((bits.into(), bytes(align)?)),
            ("p" | "pu" | "pe" | "pue" | "peu", &[space, bits @ 1..0x100_0000, align, ..]) => {
                let index_bits =
                    Some(*numbers.get(4).unwrap_or(&bits)).filter(|index| (1..=bits).contains(index))?;
                self.pointers.push((space, PointerLayout { bits, align: bytes(align)?, index_bits }));
                self.non_integral.extend((key != "p").then_some(space));
            }
            _ => return None,
        }
        Some(())
    }

    fn pointer(&self, space: u32) -> PointerLayout {
        look_up(&self.pointers, space).or_else(|| look_up(&self.pointers, 0)).expect("space 0 has a default")
    }

    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).bits
    }

    /// The width in which `getelementptr` computes.
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// Whether pointers in `space` have no stable integer value.
    pub fn is_non_integral(&self, space: u32) -> bool {
        self.non_integral.contains(&space)
    }

    pub(super) fn pointer_align(&self, space: u32) -> u64 {
        self.pointer(space).align
    }

    /// An unlisted width goes by the next larger one, or else by the largest.
    pub(super) fn int_align(&self, bits: u64) -> u64 {
        let nearest = self.ints.iter().rev().min_by_key(|(width, _)| (*width < bits, width.abs_diff(bits)));
        nearest.map_or(1, |(_, align)| *align)
    }

    pub(super) fn float_align(&self, bits: u64) -> u64 {
        look_up(&self.floats, bits).unwrap_or(bits.div_ceil(8).next_power_of_two())
    }

    pub(super) fn vector_align(&self, bits: u64) -> u64 {
        look_up(&self.vectors, bits).unwrap_or(bits.div_ceil(8).next_power_of_two())
    }
}

fn look_up<K: PartialEq, V: Copy>(entries: &[(K, V)], key: K) -> Option<V> {
    entries.iter().rfind(|entry| entry.0 == key).map(|entry| entry.1)
}
