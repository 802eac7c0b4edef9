//! The function on view: its report, and the questions that are asked of it afterwards.

use super::history::History;
use super::{FunctionReport, Origin, Report, Request, Session, Stage, diff, flow, sample};
use crate::analysis::kernel::Marking;
use crate::diagnostic::Diagnostic;
use crate::document::{Definition, missing_names};
use crate::ir::{Inst, Span, Value};
use crate::parallel;
use crate::text::{as_printed, print};
use cranelift_entity::EntityRef;

/// Kept between requests, so that the check and the graph do not run the passes again.
pub struct View {
    position: usize,
    history: Result<History, Diagnostic>,
}

/// A module is opened on its first changed function, if one turns up within this much text.
const SEARCHED_FOR_A_CHANGE: u32 = 200_000;

impl Session {
    /// Reads and transforms only the function on view.
    pub fn report(&mut self, request: &Request) -> Result<Report, String> {
        self.turn_to(request)?;
        let (dumps, dump) = self.source.dumps();
        let mut report = Report { diagnostics: self.outer_diagnostics(), dumps, dump, function: None };
        if let Some(View { position, history }) = &self.view {
            let definition = &self.readable()[*position];
            match history {
                Ok(history) => {
                    let notes = missing_names(&history.around(None).0.function, &self.document().module);
                    report.diagnostics.extend(
                        notes.into_iter().map(|note| self.locate(definition, definition.body.locate(note))),
                    );
                    report.function = Some(self.describe(definition, history, request));
                }
                Err(error) => report.diagnostics.push(self.locate(definition, error.clone())),
            }
        }
        Ok(report)
    }

    /// A report on each function that has no error, in text order.
    pub fn report_all(&mut self, request: &Request) -> Result<Vec<FunctionReport>, String> {
        self.for_each_history(request, |session, definition, history| {
            session.describe(definition, history, request)
        })
    }

    /// The control flow before and after the stage on view.
    pub fn flow(&mut self, request: &Request) -> Result<flow::Graphs, String> {
        let (before, after) = self.on_view(request)?.around(request.stage);
        Ok(flow::graphs(&before.function, &after.function))
    }

    pub(super) fn for_each_history<R: Send>(
        &mut self,
        request: &Request,
        work: impl Fn(&Session, &Definition, &History) -> R + Sync + Send,
    ) -> Result<Vec<R>, String> {
        self.prepare(request)?;
        let each = |definition: &Definition| Some(work(self, definition, &self.history(definition).ok()?));
        Ok(parallel::map(self.readable(), self.text().len(), each).into_iter().flatten().collect())
    }

    pub(super) fn on_view(&mut self, request: &Request) -> Result<&History, String> {
        self.turn_to(request)?;
        let view = self.view.as_ref().ok_or("the text has no function that can be read")?;
        view.history.as_ref().map_err(|error| error.message.clone())
    }

    pub(super) fn position_on_view(&mut self, request: &Request) -> Result<usize, String> {
        self.on_view(request)?;
        Ok(self.view.as_ref().map_or(0, |view| view.position))
    }

    fn turn_to(&mut self, request: &Request) -> Result<(), String> {
        self.prepare(request)?;
        let position = self.choose(request);
        if self.view.as_ref().map(|view| view.position) != position {
            self.view =
                position.map(|position| View { position, history: self.history(&self.readable()[position]) });
        }
        Ok(())
    }

    fn choose(&mut self, request: &Request) -> Option<usize> {
        let definitions = self.readable();
        if definitions.is_empty() {
            return None;
        }
        let caret = request.caret.map(|caret| self.source.offset(caret));
        let at_caret = caret.and_then(|caret| {
            definitions.iter().position(|it| (it.span.start..=it.span.end).contains(&caret))
        });
        let by_name =
            || self.document().position(&as_printed(&format!("@{}", request.function.as_ref()?))[1..]);
        if let Some(asked) = at_caret.or_else(by_name) {
            return Some(asked);
        }
        let first = definitions[0].span.start;
        let searched =
            definitions.iter().take_while(|it| it.span.end - first < SEARCHED_FOR_A_CHANGE).count();
        (0..searched).find(|&position| self.outcome(position).is_changed).or(Some(0))
    }

    fn history(&self, definition: &Definition) -> Result<History, Diagnostic> {
        let line_of = |span: Span| self.source.place(span.shifted(definition.body_start)).line;
        History::of(self.document(), definition, &self.settings, &line_of)
    }

    fn describe(&self, definition: &Definition, history: &History, request: &Request) -> FunctionReport {
        let (input, output) = history.around(None);
        let (input, output) = (&input.function, &output.function);
        let (before, after) = history.around(request.stage);
        let origin = |inst: Inst| match output.span(inst) {
            Some(span) => Origin::Typed(self.source.place(span.shifted(definition.body_start))),
            None => Origin::Made(output.origins(inst).to_vec()),
        };
        FunctionReport {
            name: input.name().as_str().into(),
            place: self.source.place(definition.span),
            params: input.params().map(|param| print::typed_operand(input, Value::Param(param))).collect(),
            has_debug_info: input.all_insts().any(|inst| input[inst].metadata.get("dbg").is_some()),
            is_kernel: Marking::of(&self.document().module, input.signature()).is_some(),
            stages: (0..history.findings.len()).map(|stage| self.stage(history, stage)).collect(),
            diff: diff::rows(&before.function, &after.function, request.hide_debug),
            origins: (0..output.inst_bound()).map(Inst::new).map(origin).collect(),
        }
    }

    fn stage(&self, history: &History, stage: usize) -> Stage {
        let (findings, changed) = (history.findings[stage].clone(), history.changed(Some(stage)));
        let mut pictures = findings.pictures;
        pictures.iter_mut().for_each(flow::complete);
        sample::complete(&mut pictures, history.around(Some(stage)).0);
        Stage {
            pass: self.settings.pipeline.0[stage].pass.name.into(),
            changed,
            summary: findings
                .summary
                .unwrap_or_else(|| if changed { "changed" } else { "nothing to change" }.into()),
            remarks: findings.remarks,
            pictures,
        }
    }
}
