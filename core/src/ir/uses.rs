//! Who uses each value: linked lists with the newest use first, as LLVM keeps them. Adding or
//! dropping a use takes constant time, however many others there are.

use super::{Inst, Param, Value};
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Use(u32);
entity_impl!(Use, "use");

#[derive(Clone, Debug)]
struct UseData {
    user: Inst,
    newer: PackedOption<Use>,
    older: PackedOption<Use>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Uses {
    all: PrimaryMap<Use, UseData>,
    /// The use that each instruction makes of its first operand. The others follow it.
    first_made: SecondaryMap<Inst, u32>,
    newest_of_inst: SecondaryMap<Inst, PackedOption<Use>>,
    newest_of_param: SecondaryMap<Param, PackedOption<Use>>,
}

impl Uses {
    pub fn with_capacity(insts: usize) -> Uses {
        Uses {
            all: PrimaryMap::with_capacity(2 * insts),
            first_made: SecondaryMap::with_capacity(insts),
            newest_of_inst: SecondaryMap::with_capacity(insts),
            ..Uses::default()
        }
    }

    pub fn users(&self, value: Value) -> impl Iterator<Item = Inst> {
        self.of(value).map(|(user, _)| user)
    }

    /// Each user of `value`, with the position among its operands.
    pub fn of(&self, value: Value) -> impl Iterator<Item = (Inst, usize)> {
        let newest = match value {
            Value::Inst(inst) => self.newest_of_inst[inst].expand(),
            Value::Param(param) => self.newest_of_param[param].expand(),
            Value::Const(_) => None,
        };
        std::iter::successors(newest, |&at| self.all[at].older.expand()).map(|at| {
            let user = self.all[at].user;
            (user, (at.0 - self.first_made[user]) as usize)
        })
    }

    /// Notes that one operand of `user` has changed.
    pub fn update_one(&mut self, user: Inst, position: usize, old: Value, new: Value) {
        let changed = Use(self.first_made[user] + position as u32);
        self.unlink(changed, old);
        self.link(changed, new);
    }

    /// Notes that `user` now has the operands `new`, in place of `old`.
    pub fn update(&mut self, user: Inst, old: &[Value], new: &[Value]) {
        let moves = new.len() > old.len();
        let differs = |index: usize| moves || old.get(index) != new.get(index);
        for (index, &value) in old.iter().enumerate().filter(|(index, _)| differs(*index)) {
            self.unlink(Use(self.first_made[user] + index as u32), value);
        }
        if moves {
            self.first_made[user] = self.all.len() as u32;
            for _ in new {
                self.all.push(UseData { user, newer: None.into(), older: None.into() });
            }
        }
        for (index, &value) in new.iter().enumerate().filter(|(index, _)| differs(*index)) {
            self.link(Use(self.first_made[user] + index as u32), value);
        }
    }

    fn newest(&mut self, value: Value) -> Option<&mut PackedOption<Use>> {
        match value {
            Value::Inst(inst) => Some(&mut self.newest_of_inst[inst]),
            Value::Param(param) => Some(&mut self.newest_of_param[param]),
            Value::Const(_) => None,
        }
    }

    fn link(&mut self, added: Use, value: Value) {
        let Some(newest) = self.newest(value) else { return };
        let older = std::mem::replace(newest, added.into());
        (self.all[added].newer, self.all[added].older) = (None.into(), older);
        if let Some(older) = older.expand() {
            self.all[older].newer = added.into();
        }
    }

    fn unlink(&mut self, dropped: Use, value: Value) {
        let UseData { newer, older, .. } = self.all[dropped];
        let Some(newest) = self.newest(value) else { return };
        match newer.expand() {
            Some(newer) => self.all[newer].older = older,
            None => *newest = older,
        }
        if let Some(older) = older.expand() {
            self.all[older].newer = newer;
        }
    }
}
