//! Building instructions.
//!
//! A cursor holds a position and an origin. Whatever is built through it goes there, stands for
//! that origin and inherits its source location, without a pass having to arrange it.

use super::{Access, Attachments, Attributes, BinOp, Block, Call, CastOp, Constant, Flags, Function};
use super::{Incoming, Inst, InstData, IntPredicate, Module, Name, Op, Position, Signature, Type, Value};
use std::sync::Arc;

pub struct Cursor<'f> {
    pub f: &'f mut Function,
    position: Position,
    origins: Arc<[Inst]>,
    location: Attachments,
}

impl<'f> Cursor<'f> {
    /// At `position`, standing for nothing.
    pub fn at(f: &'f mut Function, position: Position) -> Cursor<'f> {
        Cursor { f, position, origins: Arc::default(), location: Attachments::default() }
    }

    /// Just before `inst`, standing for it.
    pub fn before(f: &'f mut Function, inst: Inst) -> Cursor<'f> {
        Cursor::at(f, Position::Before(inst)).standing_for(&[inst])
    }

    /// At the end of a block that has no terminator yet.
    pub fn at_end(f: &'f mut Function, block: Block) -> Cursor<'f> {
        Cursor::at(f, Position::End(block))
    }

    pub fn before_terminator(f: &'f mut Function, block: Block) -> Cursor<'f> {
        let terminator = f.terminator(block);
        Cursor::at(f, Position::Before(terminator))
    }

    pub fn standing_for(mut self, insts: &[Inst]) -> Cursor<'f> {
        self.stand_for(insts);
        self
    }

    /// Changes what the instructions built from now on stand for.
    pub fn stand_for(&mut self, insts: &[Inst]) {
        self.origins = self.f.input_behind(insts);
        self.location = insts.first().map(|&first| self.f[first].metadata.location()).unwrap_or_default();
    }

    pub fn go_to(&mut self, position: Position) {
        self.position = position;
    }

    /// Inserts an instruction exactly as given.
    pub fn insert_data(&mut self, data: InstData) -> Inst {
        let inst = self.f.create(data);
        self.f.move_to(inst, self.position);
        self.f.set_origins(inst, self.origins.clone());
        inst
    }

    pub fn insert(&mut self, op: Op, ty: Type) -> Inst {
        self.insert_flagged(op, ty, Flags::empty())
    }

    pub fn insert_flagged(&mut self, op: Op, ty: Type, flags: Flags) -> Inst {
        self.insert_data(InstData { op, ty, flags, metadata: self.location.clone() })
    }

    /// Names `value` after `hint` if it is a nameless instruction, and returns it.
    pub fn named(&mut self, value: Value, hint: impl Into<Name>) -> Value {
        if let Some(inst) = value.as_inst().filter(|&inst| self.f.name_of(inst).is_empty()) {
            self.f.set_name(inst, hint);
        }
        value
    }

    pub fn binary(&mut self, op: BinOp, lhs: Value, rhs: Value) -> Value {
        self.insert(Op::Binary { op, lhs, rhs }, self.f.type_of(lhs)).into()
    }

    pub fn icmp(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        self.insert(Op::ICmp { predicate, lhs, rhs }, self.f.type_of(lhs).with_scalar(Type::I1)).into()
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.insert(Op::Select { condition, if_true, if_false }, self.f.type_of(if_true)).into()
    }

    pub fn phi(&mut self, ty: Type, inputs: Vec<Incoming>) -> Inst {
        self.insert(Op::Phi(inputs), ty)
    }

    /// Casts `value`, unless it has the type already.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        if self.f.type_of(value) == ty { value } else { self.insert(Op::Cast { op, value }, ty).into() }
    }

    /// Brings integers to the width of `ty`, by `trunc` or by `extension`.
    pub fn resize(&mut self, extension: CastOp, value: Value, ty: Type) -> Value {
        let narrows = self.f.type_of(value).scalar().int_width() > ty.scalar().int_width();
        self.cast(if narrows { CastOp::Trunc } else { extension }, value, ty)
    }

    pub fn extract_element(&mut self, vector: Value, lane: u32) -> Value {
        let index = self.f.int(Type::I64, lane.into());
        self.insert(Op::ExtractElement { vector, index }, self.f.type_of(vector).scalar()).into()
    }

    pub fn insert_element(&mut self, vector: Value, element: Value, lane: u32) -> Value {
        let index = self.f.int(Type::I64, lane.into());
        self.insert(Op::InsertElement { vector, element, index }, self.f.type_of(vector)).into()
    }

    /// Picks `lanes`, which count through `first` and on into `second`.
    pub fn shuffle(&mut self, first: Value, second: Option<Value>, lanes: &[u32]) -> Value {
        let source = self.f.type_of(first);
        let second = second.unwrap_or_else(|| self.f.poison(source));
        let mask = Constant::vector(lanes.iter().map(|&lane| Constant::of(Type::I32, lane.into())).collect());
        let mask = if mask.is_zero() { Constant::zero(mask.ty) } else { mask };
        let mask = self.f.constant(mask);
        let ty = Type::vector(source.scalar(), lanes.len() as u32);
        self.insert(Op::ShuffleVector { first, second, mask }, ty).into()
    }

    /// `scalar` in every one of `lanes`.
    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        let empty = self.f.poison(Type::vector(self.f.type_of(scalar), lanes));
        let first = self.insert_element(empty, scalar, 0);
        self.shuffle(first, None, &vec![0; lanes as usize])
    }

    /// Takes the field `index`, whose type is `ty`.
    pub fn extract_value(&mut self, aggregate: Value, index: u32, ty: Type) -> Value {
        self.insert(Op::ExtractValue { aggregate, indices: [index].into_iter().collect() }, ty).into()
    }

    /// `ptr` as a pointer to `pointee`. Only typed pointers need an instruction for that.
    pub fn pointer_cast(&mut self, ptr: Value, pointee: Type) -> Value {
        match self.f.type_of(ptr) {
            Type::TypedPtr(old) => {
                self.cast(CastOp::Bitcast, ptr, self.f.dialect().pointer_to(pointee, old.space))
            }
            _ => ptr,
        }
    }

    /// A `getelementptr` with no flags. The indices must fit `source`.
    pub fn gep(&mut self, module: &Module, source: Type, base: Value, indices: &[Value]) -> Value {
        let base = self.pointer_cast(base, source);
        let ty = module.gep_type(self.f, source, base, indices).expect("the indices fit the type");
        self.insert(Op::Gep { source, base, indices: indices.into() }, ty).into()
    }

    /// The address `offset` bytes from `base`.
    pub fn byte_offset(&mut self, module: &Module, base: Value, offset: i64) -> Value {
        if offset == 0 {
            return base;
        }
        let space = self.f.type_of(base).address_space().expect("the base is a pointer");
        let offset = self.f.int(Type::Int(module.data_layout().index_bits(space)), offset);
        self.gep(module, Type::I8, base, &[offset])
    }

    pub fn alloca(&mut self, module: &Module, ty: Type, count: Option<Value>, align: u64) -> Value {
        let pointer = self.f.dialect().pointer_to(ty, module.data_layout().alloca_space);
        self.insert(Op::Alloca { ty, count, align: Some(align), qualifiers: Attributes::default() }, pointer)
            .into()
    }

    pub fn load(&mut self, ty: Type, ptr: Value, align: u64) -> Value {
        let ptr = self.pointer_cast(ptr, ty);
        self.insert(Op::Load { ptr, access: Access::aligned(align) }, ty).into()
    }

    pub fn store(&mut self, value: Value, ptr: Value, align: u64) -> Inst {
        let ptr = self.pointer_cast(ptr, self.f.type_of(value));
        self.insert(Op::Store { value, ptr, access: Access::aligned(align) }, Type::Void)
    }

    /// A direct call. If the module may lack the callee, the pass must ask for it to be declared.
    pub fn call(&mut self, callee: &Signature, args: &[Value]) -> Inst {
        let ty = callee.ty();
        let call = Call {
            tail: None,
            prefix: Attributes::default(),
            ty,
            callee: self.f.global(callee.name.clone(), Type::Function(ty), 0),
            args: args.iter().map(|&value| value.into()).collect(),
            forwards_varargs: false,
            attributes: Attributes::default(),
            bundles: Vec::new(),
        };
        self.insert(Op::Call(Box::new(call)), ty.result)
    }

    pub fn br(&mut self, target: Block) -> Inst {
        self.insert(Op::Br(target), Type::Void)
    }

    pub fn cond_br(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.insert(Op::CondBr { condition, if_true, if_false }, Type::Void)
    }
}
