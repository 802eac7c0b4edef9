//! The commands that run IR: `run`, `check` and `--check`.

use crate::input::Input;
use crate::{Failure, write};
use oword::diagnostic::Diagnostic;
use oword::ir::Module;
use oword::report::{FunctionCheck, Request, check_modules};
use std::path::Path;

const DIFFERS: u8 = 3;

fn load(path: Option<&Path>) -> Result<(Input, Module), Failure> {
    let mut input = Input::from_file(path, Request { passes: Some(String::new()), ..Request::default() })?;
    input.validate()?;
    let module = input.session.module(None).map_err(|error| Failure::Input(input.render(&error)))?;
    Ok((input, module))
}

/// The exit status is the program's own.
pub fn run(path: Option<&Path>) -> Result<u8, Failure> {
    let (input, module) = load(path)?;
    let finished = oword::exec::run_main(&module);
    write(None, [&finished.output[..]])?;
    finished.status.map(|status| status as u8).map_err(|fault| {
        let message = format!("the program {fault}");
        Failure::Input(match fault.site.and_then(|(f, inst)| input.session.place_of(&f, inst)) {
            Some(place) => input.render(&Diagnostic::error(place, message)),
            None => format!("{}:1:1: error: {message}", input.name),
        })
    })
}

pub fn check(before: &Path, after: &Path, group_size: Option<[u32; 3]>) -> Result<u8, Failure> {
    if [before, after] == [Path::new("-"); 2] {
        return Err(Failure::Usage("only one of the two modules can come from standard input".into()));
    }
    let ((input, before), (_, after)) = (load(Some(before))?, load(Some(after))?);
    let checks = check_modules(&before, &after, group_size);
    if checks.is_empty() {
        return Err(Failure::Input(format!("{}:1:1: error: this defines no function to check", input.name)));
    }
    write(None, [verdicts(&checks).as_bytes()])?;
    Ok(status(&checks))
}

/// A line for each function.
pub fn verdicts(checks: &[FunctionCheck]) -> String {
    let line = |check: &FunctionCheck| {
        let pass = check.pass.as_ref().map(|pass| format!(", after {pass}")).unwrap_or_default();
        format!("@{}: {}{pass}\n", check.name, check.comparison)
    };
    checks.iter().map(line).collect()
}

pub fn status(checks: &[FunctionCheck]) -> u8 {
    if checks.iter().any(|check| check.comparison.differs()) { DIFFERS } else { 0 }
}

/// `8`, `8,4` or `8,4,2`
pub fn parse_group_size(text: &str) -> Result<[u32; 3], &'static str> {
    let sizes: Option<Vec<u32>> =
        text.split([',', 'x']).map(|size| size.trim().parse().ok().filter(|&size| size > 0)).collect();
    match sizes.as_deref() {
        Some(&[x]) => Ok([x, 1, 1]),
        Some(&[x, y]) => Ok([x, y, 1]),
        Some(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("give one to three sizes of at least 1, as in 8,4"),
    }
}
