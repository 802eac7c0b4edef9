//! The one loop that runs passes and verifies what they leave.

use super::{Context, Findings, Pipeline, Surroundings};
use crate::diagnostic::Diagnostic;
use crate::ir::{Function, Module};
use crate::verify::verify;

impl Pipeline {
    /// Takes a verified `f`, and its view of the module, through every pass. `observe` sees both
    /// after each one. An error here is never the user's fault, so it names the pass.
    pub fn run(
        &self,
        f: &mut Function,
        module: &mut Module,
        surroundings: Surroundings,
        mut observe: impl FnMut(&Function, &Module, Findings),
    ) -> Result<(), Diagnostic> {
        for step in &self.0 {
            let (revision, cx) = (f.revision(), Context::new(module, step, surroundings));
            (step.pass.run)(f, &cx);
            let mut findings = cx.finish();
            findings.edits.drain(..).for_each(|edit| module.apply(edit));
            if f.revision() != revision {
                f.name_new_values();
                verify(f, module).map_err(|error| {
                    let message = format!(
                        "`{}` broke this function, which is a bug in oword: {}",
                        step.pass.name, error.message
                    );
                    Diagnostic { message, ..error }
                })?;
            }
            observe(f, module, findings);
        }
        Ok(())
    }
}
