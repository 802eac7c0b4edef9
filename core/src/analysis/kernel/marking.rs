//! What makes a function a kernel: a calling convention, named metadata or an annotation.

use crate::ir::{Attribute, Constant, ConstantKind, Edit, Metadata, Module, Signature, Symbol};

const ANNOTATIONS: &str = "llvm.global.annotations";

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Convention {
    AdaptiveCpp,
    #[strum(serialize = "OpenCL")]
    OpenCl,
    #[strum(serialize = "NVPTX")]
    Nvptx,
    #[strum(serialize = "AMDGPU")]
    Amdgpu,
}

pub struct Marking {
    pub convention: Convention,
    /// The number of dimensions, where the marking states it.
    pub dimensions: Option<usize>,
    /// The changes to the module that take the marking away.
    pub removal: Vec<Edit>,
}

impl Convention {
    /// The one that `attribute` stands for, if it is a kernel's calling convention.
    pub fn of_attribute(attribute: &Attribute) -> Option<Convention> {
        match attribute.as_str() {
            "spir_kernel" | "cc76" | "cc 76" => Some(Convention::OpenCl),
            "ptx_kernel" | "cc71" | "cc 71" => Some(Convention::Nvptx),
            "amdgpu_kernel" | "cc91" | "cc 91" => Some(Convention::Amdgpu),
            _ => None,
        }
    }
}

impl Marking {
    pub fn of(module: &Module, signature: &Signature) -> Option<Marking> {
        let name = signature.name.as_str();
        let mut convention = signature.prefix.iter().find_map(Convention::of_attribute);
        let mut dimensions = None;
        let mut removal = Vec::new();

        for (list, owner) in
            [("hipsycl.sscp.annotations", Convention::AdaptiveCpp), ("nvvm.annotations", Convention::Nvptx)]
        {
            for (node, key, value) in properties(module, list, name) {
                match key {
                    "kernel" if value != 0 => convention = Some(owner),
                    "hipsycl_kernel_dimension" => dimensions = Some(value as usize),
                    _ => continue,
                }
                removal.push(Edit::Unlist { list: list.into(), node });
            }
        }
        for index in annotations(module, name, "hipsycl_nd_kernel") {
            convention = Some(Convention::AdaptiveCpp);
            removal.push(Edit::RemoveElement { array: Symbol::new(ANNOTATIONS), index });
        }
        let convention = convention?;
        let in_name = || name.split_once("iterate_nd_range_ompILi")?.1.split_once('E')?.0.parse().ok();
        let dimensions = dimensions.or_else(in_name).filter(|count| (1..=3).contains(count));
        Some(Marking { convention, dimensions, removal })
    }
}

/// Each key and value that `!{ptr @function, !"key", i32 value, ...}` gives in `list`, after its node.
fn properties<'m>(
    module: &'m Module,
    list: &'m str,
    function: &'m str,
) -> impl Iterator<Item = (u32, &'m str, u32)> {
    let tables = module.declarations();
    let entries = tables.entries_about(function, list).filter_map(move |position| {
        let Metadata::Node(node) = tables.named_metadata[list][position] else { return None };
        let Metadata::Tuple(fields) = module.metadata(node)? else { return None };
        (!module.edits().contains(&Edit::Unlist { list: list.into(), node })).then(|| (node, &fields[1..]))
    });
    entries.flat_map(|(node, pairs)| {
        pairs.chunks(2).filter_map(move |pair| match pair {
            [Metadata::String(key), value] => Some((node, key.as_str(), number(value)?)),
            _ => None,
        })
    })
}

/// The position of each entry of `@llvm.global.annotations` that gives `function` this `tag`.
pub(super) fn annotations(module: &Module, function: &str, tag: &str) -> impl Iterator<Item = usize> {
    let text = |pointer: &Constant| {
        // With typed pointers, a `getelementptr` leads to the first character.
        let global = global_name(pointer).or_else(|| global_name(pointer.children().first()?))?;
        let ConstantKind::Bytes(bytes) = &module.global(global)?.constant()?.kind else { return None };
        bytes.strip_suffix(&[0])
    };
    let is_removed = |position: usize| {
        module.edits().contains(&Edit::RemoveElement { array: Symbol::new(ANNOTATIONS), index: position })
    };
    let label =
        |position: usize| module.global(ANNOTATIONS)?.constant()?.children()[position].children().get(1);
    let positions = module.declarations().entries_about(function, ANNOTATIONS);
    positions.filter(move |&position| {
        label(position).and_then(text) == Some(tag.as_bytes()) && !is_removed(position)
    })
}

pub(super) fn global_name(pointer: &Constant) -> Option<&str> {
    Some(pointer.without_pointer_casts().as_global()?.as_str())
}

pub(super) fn number(metadata: &Metadata) -> Option<u32> {
    let Metadata::Constant(constant) = metadata else { return None };
    constant.as_int()?.to_u64()?.try_into().ok()
}
