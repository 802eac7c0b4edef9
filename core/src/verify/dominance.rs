//! Each value must be computed on every path to its uses. Code that no path reaches is exempt.

use super::fault::{definition_place, error, operand_place};
use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Function, Inst, Op, Value};
use std::cell::OnceCell;

/// Builds its graphs when first asked: most uses are of a value from the same block or the entry block.
pub struct Dominance<'f> {
    f: &'f Function,
    cfg: OnceCell<Cfg>,
    tree: OnceCell<Dominators>,
}

impl<'f> Dominance<'f> {
    pub fn new(f: &'f Function) -> Dominance<'f> {
        Dominance { f, cfg: OnceCell::new(), tree: OnceCell::new() }
    }

    pub fn cfg(&self) -> &Cfg {
        self.cfg.get_or_init(|| Cfg::new(self.f))
    }

    fn dominates(&self, a: Block, b: Block) -> bool {
        a == b || a == self.f.entry() || self.tree.get_or_init(|| Dominators::new(self.cfg())).dominates(a, b)
    }

    pub fn check(&self, user: Inst) -> Result<(), Diagnostic> {
        let f = self.f;
        for (index, operand) in f[user].op.operands().into_iter().enumerate() {
            match operand {
                Value::Inst(source) if !f.contains(source) => {
                    let message = format!("`{}` is used, but it is not in the function", f.name_of(source));
                    return Err(error(f, user, operand_place(f, user, index), message));
                }
                Value::Inst(source) if !self.reaches(source, user, index) => {
                    return Err(self.explain(source, user, index));
                }
                Value::Param(param) if param.as_u32() as usize >= f.params().len() => {
                    return Err(Diagnostic::error(
                        f.place(user).unwrap_or_default(),
                        "a removed parameter is used",
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether `source` has been computed when `user` needs it as its operand `index`.
    fn reaches(&self, source: Inst, user: Inst, index: usize) -> bool {
        let f = self.f;
        // A phi needs its value at the end of the block that the value comes from.
        let edge = f.incoming(user).get(index).map(|input| input.block);
        let (home, place) = (f.block_of(source), edge.unwrap_or(f.block_of(user)));
        let is_ready = match f[source].op {
            Op::Invoke { normal, .. } if edge == Some(home) => f.block_of(user) == normal,
            Op::Invoke { normal, .. } => self.edge_dominates(home, normal, place),
            _ if home == place => edge.is_some() || f.precedes(source, user),
            _ => self.dominates(home, place),
        };
        let only_describes =
            || f[user].op.as_call().and_then(|call| call.args.get(index)).is_some_and(|arg| arg.as_metadata);
        is_ready || only_describes() || !self.cfg().is_reachable(place)
    }

    /// Whether every path to `block` takes the edge from `from` to `to`.
    fn edge_dominates(&self, from: Block, to: Block, block: Block) -> bool {
        let mut others = self.cfg().predecessors(to).iter().filter(|&&other| other != from);
        self.dominates(to, block) && others.all(|&other| self.dominates(to, other))
    }

    #[cold]
    fn explain(&self, source: Inst, user: Inst, index: usize) -> Diagnostic {
        let f = self.f;
        let (name, home) = (f.name_of(source), f.block_of(source));
        let edge = f.incoming(user).get(index).map(|input| input.block);
        let place = edge.unwrap_or(f.block_of(user));
        let message = match (&f[source].op, edge) {
            (Op::Invoke { normal, .. }, _) if self.dominates(home, place) => {
                format!(
                    "`{name}` exists only if the `invoke` returns, on its way to `{}`",
                    f.block_name(*normal)
                )
            }
            (_, Some(from)) => {
                format!("`{name}` is not defined on every path that arrives from `{}`", f.block_name(from))
            }
            _ if source == user => format!("`{name}` uses its own result, which only a phi may do"),
            _ if self.dominates(place, home) && self.cfg().is_reachable(home) => {
                format!("`{name}` is used before it is defined")
            }
            _ => format!(
                "`{name}` is not defined on every path to `{}`; a phi can choose a value where the paths join",
                f.block_name(place)
            ),
        };
        let definition = definition_place(f, source).filter(|_| source != user);
        error(f, user, operand_place(f, user, index), message).with(definition, "defined here")
    }
}
