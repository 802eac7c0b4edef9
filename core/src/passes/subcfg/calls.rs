//! Bringing every barrier and query into the kernel itself, where they can be seen.

use super::pointers::refuse_accumulating_alloca;
use super::prepare::Prepared;
use super::refusal::{Reason, Refusal, refuse_odd_control_flow};
use super::room::Room;
use crate::analysis::effects::Effects;
use crate::analysis::kernel::{Builtin, Kernel, Marking, Quantity, Request};
use crate::analysis::kernel::{has_body, is_library_function, requests};
use crate::ir::{ConstantKind, Function, GlobalKind, Inst, Module, Op, Symbol};
use crate::passes::toolbox::edges::merge_straight_lines;
use crate::passes::toolbox::inline::{can_inline, inline};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::iter::successors;
use std::sync::Arc;

/// Inlines each callee that can reach a barrier or a query, whatever its attributes say.
pub fn inline_callees(
    module: &Module,
    kernel: &Kernel,
    room: &Room,
    prepared: &mut Prepared,
) -> Result<(), Refusal> {
    let graph = CallGraph::new(&kernel.callees);
    refuse_hidden_calls(module, &prepared.f, &graph)?;
    let required = graph.reaching(|callee| needs_the_work_item(module, callee));
    let wanted =
        graph.reaching(|callee| required.contains(callee.name()) || !requests(module, callee).is_empty());

    let Prepared { f, declarations, inlined, .. } = prepared;
    // Each inlined callee, with the entry for the copy that held the call.
    let mut history: Vec<(&Symbol, Option<usize>)> = Vec::new();
    let mut pending = f.all_insts().map(|inst| (inst, None)).collect_vec();
    let mut seams = FxHashSet::default();
    while let Some((call, caller)) = pending.pop() {
        let Some(callee) = graph.callee(f, call).filter(|callee| wanted.contains(callee.name())) else {
            continue;
        };
        let name = callee.name();
        let is_recursive = successors(caller, |&at: &usize| history[at].1).any(|at| history[at].0 == name);
        if is_recursive || !can_inline(f, call, callee) {
            if required.contains(name) {
                return Err(why_not_inlined(call, callee, is_recursive));
            }
            continue;
        }
        if let Some(limit) = room.passed_by(f.inst_bound() + callee.inst_bound()) {
            let text = format!("inlining `{name}` would take it past {limit} instructions");
            return Err(Refusal::new(Reason::TooLarge, call, text));
        }
        refuse_accumulating_alloca(module, callee).map_err(|refusal| refusal.within(name, call))?;
        let copy = inline(module, f, call, callee, declarations);
        pending.extend(copy.insts.into_iter().map(|inst| (inst, Some(history.len()))));
        seams.extend(copy.seams);
        history.push((name, caller));
        inlined.extend(caller.is_none().then(|| (call, name.clone())));
    }
    merge_straight_lines(f, |block| seams.contains(&block));
    Ok(())
}

/// Whether a work-item might see, under a lock, what another wrote since the last barrier.
pub fn may_take_a_lock(module: &Module, f: &Function, callees: &[Arc<Function>]) -> bool {
    const LOCKING_CALLS: [&str; 8] =
        ["fence", "membar", "xchg", "atomic_load", "atomic_fetch", "atomic_flag", "_exchange", ".acquire"];
    let is_known = |name: &str| {
        name.starts_with("llvm.")
            || has_body(module, name)
            || is_library_function(name)
            || Builtin::named(module, name).is_some()
    };
    let acquires = |f: &Function, inst: Inst| match &f[inst].op {
        Op::Fence(fence) => fence.ordering.acquires(),
        Op::CmpXchg { failure, .. } if failure.acquires() => true,
        Op::Store { .. } => false,
        op => match op.as_access() {
            Some((_, access)) => access.atomic.as_ref().is_some_and(|atomic| atomic.ordering.acquires()),
            None => match f.direct_call(inst) {
                Some((name, _)) if LOCKING_CALLS.iter().any(|part| name.contains(part)) => true,
                Some((name, _)) if is_known(name) => false,
                // Code that cannot be seen may do anything that its attributes allow.
                _ => Effects::of(module, f, inst).is_ordered,
            },
        },
    };
    let mut bodies = std::iter::once(f).chain(callees.iter().map(|callee| &**callee));
    bodies.any(|body| body.all_insts().any(|inst| acquires(body, inst)))
}

/// Whether `f` would stop working if it stayed a call. A load of a global that the caller of the
/// output sets would not, and another kernel is about to become a whole work-group.
fn needs_the_work_item(module: &Module, f: &Function) -> bool {
    let still_works = |&(inst, request): &(Inst, Request)| match (request, &f[inst].op) {
        (Request::Query(query), Op::Load { ptr, .. }) => {
            query.quantity != Quantity::LocalId && f.as_constant(*ptr).is_some()
        }
        _ => false,
    };
    Marking::of(module, f.signature()).is_some() || !requests(module, f).iter().all(still_works)
}

fn why_not_inlined(call: Inst, callee: &Function, is_recursive: bool) -> Refusal {
    let name = callee.name();
    let because = match refuse_odd_control_flow(callee) {
        _ if is_recursive => "it is recursive",
        Err(refusal) => return refusal.within(name, call),
        Ok(()) => "it is variadic, or this call gives it another type",
    };
    let text = format!("`{name}` reaches a barrier or a query, and cannot be inlined because {because}");
    Refusal::new(Reason::BarrierInUninlinableCallee, call, text)
}

/// Refuses a kernel that makes, at any depth, a call behind which a barrier could hide.
fn refuse_hidden_calls(module: &Module, f: &Function, graph: &CallGraph) -> Result<(), Refusal> {
    let indirect_target = std::cell::LazyCell::new(|| risky_indirect_target(module));
    let names_code = |body: &Function, value| {
        let name = body.as_constant(value).and_then(|constant| constant.without_pointer_casts().as_global());
        name.and_then(|name| module.global(name.as_str()))
            .is_some_and(|global| global.as_variable().is_none())
    };
    let obstacle = |body: &Function, inst: Inst| {
        let call = body[inst].op.as_call()?;
        let is_convergent =
            module.call_attributes(body, call).any(|attribute| attribute.name() == "convergent");
        let hidden = |text: String| Some(Refusal::new(Reason::BarrierInUninlinableCallee, inst, text));
        if let Some(ConstantKind::InlineAsm(_)) = body.as_constant(call.callee).map(|callee| &callee.kind) {
            return hidden("its `convergent` inline assembly may hold a barrier".into())
                .filter(|_| is_convergent);
        }
        let kind = |name: &Symbol| module.global(name.as_str()).map(|global| &global.kind);
        let Some(name) =
            body.callee(call).filter(|&name| !matches!(kind(name), Some(GlobalKind::Alias { .. })))
        else {
            let target = indirect_target.as_ref()?;
            return hidden(format!(
                "an indirect call may go to `{target}`, which reaches a barrier or a query"
            ));
        };
        match name.as_str() {
            known if graph.bodies.contains_key(known) || Builtin::named(module, known).is_some() => None,
            broken if has_body(module, broken) => {
                hidden(format!("`{name}` has an error, so it is not known whether it holds a barrier"))
            }
            token if token.starts_with("llvm.experimental.convergence.") => Some(Refusal::new(
                Reason::UnsupportedIr,
                inst,
                "a convergence token cannot be kept for each work-item",
            )),
            "llvm.localescape" | "llvm.gcroot" => Some(Refusal::new(
                Reason::UnsupportedIr,
                inst,
                format!("`{name}` needs the frame of one work-item"),
            )),
            _ if call.args.iter().any(|arg| names_code(body, arg.value))
                && let Some(target) = &*indirect_target =>
            {
                hidden(format!("`{name}` may call back `{target}`, which reaches a barrier or a query"))
            }
            known if !is_convergent || is_library_function(known) => None,
            gpu if gpu.starts_with("llvm.nvvm.") || gpu.starts_with("llvm.amdgcn.") => {
                Some(Refusal::collective(inst, gpu))
            }
            intrinsic if intrinsic.starts_with("llvm.") => None,
            _ => hidden(format!("`{name}` is `convergent` and only declared, so it may hold a barrier")),
        }
    };
    let first_obstacle = |body: &Function| body.all_insts().find_map(|inst| obstacle(body, inst));
    if let Some(refusal) = first_obstacle(f) {
        return Err(refusal);
    }
    let Some((culprit, refusal)) =
        graph.order.iter().find_map(|body| Some((body.name(), first_obstacle(body)?)))
    else {
        return Ok(());
    };
    let callers = graph.reaching(|body| body.name() == culprit);
    let call = f
        .all_insts()
        .find(|&inst| graph.callee(f, inst).is_some_and(|callee| callers.contains(callee.name())));
    Err(refusal.within(culprit, call))
}

/// A function whose address is taken and that is, or reaches, a barrier or a query.
fn risky_indirect_target(module: &Module) -> Option<Symbol> {
    let bodies = module.globals().filter_map(|global| module.body(global.name.as_str())).collect_vec();
    let mut taken = Vec::new();
    for body in &bodies {
        for inst in body.all_insts() {
            let mut operands = body[inst].op.operands();
            if body.direct_call(inst).is_some() {
                operands.pop();
            }
            let constants = operands.into_iter().filter_map(|operand| body.as_constant(operand));
            constants.for_each(|constant| constant.for_each_global(&mut |name| taken.push(name)));
        }
    }
    // Lists such as `@llvm.used` are for the compiler, not the program.
    let data = module.globals().filter(|global| !global.name.as_str().starts_with("llvm."));
    data.filter_map(|global| global.constant())
        .for_each(|value| value.for_each_global(&mut |name| taken.push(name)));

    let mut risky = CallGraph::new(&bodies).reaching(|body| needs_the_work_item(module, body));
    risky.extend(taken.iter().filter(|name| Builtin::named(module, name.as_str()).is_some()));
    taken.into_iter().find(|&name| risky.contains(name)).cloned()
}

/// The direct calls among some functions.
struct CallGraph<'a> {
    order: &'a [Arc<Function>],
    bodies: FxHashMap<&'a str, &'a Function>,
    callers: FxHashMap<&'a str, Vec<&'a Symbol>>,
}

impl<'a> CallGraph<'a> {
    fn new(functions: &'a [Arc<Function>]) -> CallGraph<'a> {
        let mut graph =
            CallGraph { order: functions, bodies: FxHashMap::default(), callers: FxHashMap::default() };
        for body in functions {
            graph.bodies.insert(body.name().as_str(), body);
            for (callee, _) in body.all_insts().filter_map(|inst| body.direct_call(inst)) {
                graph.callers.entry(callee).or_default().push(body.name());
            }
        }
        graph
    }

    fn callee(&self, f: &Function, inst: Inst) -> Option<&'a Function> {
        self.bodies.get(f.direct_call(inst)?.0).copied()
    }

    /// The functions that pass `test`, or whose calls lead to one that does.
    fn reaching(&self, test: impl Fn(&Function) -> bool) -> FxHashSet<&'a Symbol> {
        let mut pending = self.order.iter().filter(|body| test(body)).map(|body| body.name()).collect_vec();
        let mut found = FxHashSet::default();
        while let Some(name) = pending.pop() {
            if found.insert(name) {
                pending.extend(self.callers.get(name.as_str()).into_iter().flatten());
            }
        }
        found
    }
}
