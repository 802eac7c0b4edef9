//! Kernels and their outputs in oword's own interpreter.

use super::host::numbers;
use super::{Json, PASS, cases, kernel};
use oword::exec::work_group::{Grid, Races, call_for_work_group, run_work_group};
use oword::exec::{Fault, Lane, Limits, ObjectKind, OutsideCall, Place, Program, Reply, Role, State, World};
use oword::ir::Symbol;
use oword_tests::{module, transform};
use serde_json::json;
use std::rc::Rc;

struct Nothing;

impl World for Nothing {
    fn call(&mut self, _: &mut State, call: &OutsideCall) -> oword::exec::Result<Reply> {
        Err(Fault::unsupported(format!("{:?}", call.name)))
    }
}

/// Makes a run in the format of the records, and gives each buffer that changes, or the fault.
pub fn launch(text: &str, function: &str, is_kernel: bool, run: &Json) -> Result<Json, String> {
    let (module, name) = (module(text), Symbol::new(function));
    let program = Rc::new(Program::new(&module).without_bodies([Symbol::new("group_barrier")]));
    let mut state = State::new(&program, Role::Alone, Limits { steps: 10_000_000, bytes: 1 << 24 });
    let (mut args, mut buffers) = (Vec::new(), Vec::new());
    for (arg, param) in
        run["args"].as_array().unwrap().iter().zip(&module.signature(function).unwrap().params)
    {
        let width = program.shape(param.ty).unwrap().width();
        let Some(ty) = arg["buffer"].as_str() else {
            args.push(Lane::unsigned(width, arg["value"].as_i64().unwrap() as u64).into());
            continue;
        };
        let bytes = encode(ty, &numbers(&arg["data"]));
        let buffer = state.memory.allocate(ObjectKind::Heap, bytes.len() as u64, 16).unwrap();
        args.push(Lane::pointer(width, buffer.address, Some(buffer.id)).into());
        let place = Place { object: buffer.id, offset: 0 };
        let cells = state.memory.cells(place, bytes.len() as u64).unwrap();
        cells.iter_mut().zip(&bytes).for_each(|(cell, &byte)| *cell = oword::exec::Cell::of(byte));
        buffers.push((arg["name"].as_str().unwrap(), ty, place, bytes));
    }

    let triple = |field: &str| std::array::from_fn(|axis| run[field][axis].as_u64().unwrap() as u32);
    let grid = Grid {
        size: triple("local_size"),
        group: triple("group_id"),
        groups: triple("num_groups"),
        dimensions: 1,
    };
    let ending = match is_kernel {
        true => run_work_group(&mut state, &mut Nothing, (&name, &args), &grid, Races::All),
        false => call_for_work_group(&mut state, &mut Nothing, (&name, &args), &grid),
    };
    ending.map_err(|fault| fault.to_string())?;

    let mut changed = json!({});
    for (name, ty, place, before) in buffers {
        let cells = state.memory.cells(place, before.len() as u64).unwrap();
        let after: Vec<u8> = cells.iter().map(|cell| cell.byte).collect();
        if after != before {
            changed[name] = decode(ty, &after).into();
        }
    }
    Ok(changed)
}

fn bytes_in(ty: &str) -> usize {
    ty[1..].parse().unwrap_or(32) / 8
}

fn encode(ty: &str, numbers: &[i64]) -> Vec<u8> {
    let bits = |number: i64| if ty == "float" { (number as f32).to_bits().into() } else { number };
    numbers.iter().flat_map(|&number| bits(number).to_le_bytes().into_iter().take(bytes_in(ty))).collect()
}

fn decode(ty: &str, bytes: &[u8]) -> Vec<i64> {
    let number = |bytes: &[u8]| {
        let (&top, rest) = bytes.split_last().unwrap();
        let bits = rest.iter().rev().fold(i64::from(top as i8), |high, &byte| high << 8 | i64::from(byte));
        if ty == "float" { f32::from_bits(bits as u32) as i64 } else { bits }
    };
    bytes.chunks(bytes_in(ty)).map(number).collect()
}

#[test]
fn every_recorded_run_gives_its_result_before_and_after_the_pass() {
    for case in cases() {
        let knobs = ["", "<uniform-slots=off>", "<recompute=off>"];
        let outputs = knobs.map(|knobs| transform(&case.text, &format!("{PASS}{knobs}")));
        for run in case.record["runs"].as_array().unwrap() {
            let before = launch(&case.text, &case.function, true, run);
            if run["expected"] == "divergent" {
                assert!(before.unwrap_err().starts_with("has a divergent barrier"), "{}", case.function);
                continue;
            }
            assert_eq!(before.as_ref(), Ok(&run["expected"]), "{}", case.function);
            for output in outputs.iter().filter(|_| case.record["refuse"].is_null()) {
                assert_eq!(
                    launch(output, &case.function, false, run),
                    before,
                    "the output of {}",
                    case.function
                );
            }
        }
    }
}

/// Four work-items run `body`, with `%out` pointing at four zeros and `%own` at each one's own.
fn four_items(body: &str, rest: &str) -> Result<Vec<i64>, String> {
    let run = json!({
        "local_size": [4, 1, 1], "group_id": [0, 0, 0], "num_groups": [1, 1, 1],
        "args": [{"name": "out", "buffer": "i32", "data": [0, 0, 0, 0]}, {"scalar": "i32", "value": 5}],
    });
    let text = kernel(&format!("%own = getelementptr i32, ptr %out, i64 %id\n{body}\nret void"), rest);
    launch(&text, "k", true, &run).map(|changed| numbers(&changed["out"]))
}

#[test]
fn a_missing_barrier_is_a_race() {
    let broadcast = |between: &str| {
        four_items(&format!("store i32 %n, ptr %own\n{between}\n%v = load i32, ptr %out"), "")
    };
    assert_eq!(broadcast("BARRIER"), Ok(vec![5; 4]));
    assert!(broadcast("").unwrap_err().contains("work-item 1 reads what work-item 0 wrote"));
    // Fences order nothing unless an atomic carries the order from one work-item to the other.
    assert!(broadcast("fence seq_cst").unwrap_err().starts_with("has a data race"));
    let late_write =
        "%last = getelementptr i32, ptr %out, i64 3\n%v = load i32, ptr %last\nstore i32 1, ptr %own";
    assert!(four_items(late_write, "").unwrap_err().contains("work-item 3 writes what work-item 2 read"));
}

#[test]
fn atomics_do_not_race_and_a_lock_protects_plain_accesses() {
    let locked = |take: &str, give: &str| {
        let body = format!(
            "%old = atomicrmw xchg ptr @lock, i32 1 {take}\n%v = load i32, ptr %out\n%w = add i32 %v, %n\n\
             store i32 %w, ptr %out\nstore atomic i32 0, ptr @lock {give}, align 4"
        );
        four_items(&body, "@lock = global i32 0")
    };
    assert_eq!(locked("acquire", "release"), Ok(vec![20, 0, 0, 0]));
    assert!(locked("monotonic", "release").unwrap_err().starts_with("has a data race"));
    assert!(locked("acquire", "monotonic").unwrap_err().starts_with("has a data race"));
}

#[test]
fn opencl_library_calls_compute() {
    let body = "%low = call i32 @_Z3minii(i32 -1, i32 %n)\n%high = call i32 @_Z3minjj(i32 -1, i32 %n)\n\
                %sum = add i32 %low, %high\n%old = call i32 @_Z10atomic_addPVii(ptr %out, i32 %sum)";
    let library = "declare i32 @_Z3minii(i32, i32)\ndeclare i32 @_Z3minjj(i32, i32)\ndeclare i32 @_Z10atomic_addPVii(ptr, i32)";
    assert_eq!(four_items(body, library), Ok(vec![16, 0, 0, 0]));
}

#[test]
fn two_calls_of_one_helper_are_different_barriers() {
    let body = "%first = icmp eq i64 %id, 0\nbr i1 %first, label %a, label %b\n\
                a:\ncall void @wait()\nret void\nb:\ncall void @wait()";
    let fault = four_items(body, "define void @wait() {\nBARRIER\nret void\n}").unwrap_err();
    assert!(fault.contains("work-item 0 and work-item 1 wait at different barriers"), "{fault}");
}
