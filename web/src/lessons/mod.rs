//! What the page teaches: lessons, and help on each pass. `web/build` makes the tables from Markdown.

mod panel;

use oword::link::{Link, Pass, Setup};
use yew::Html;

pub use panel::panel;

include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

struct Lesson {
    name: &'static str,
    title: &'static str,
    /// HTML.
    introduction: &'static str,
    input: &'static str,
    /// The program that the input was compiled from, and the command.
    source: Option<[&'static str; 2]>,
    scene: Scene,
    steps: &'static [Step],
}

/// The question and the answer are HTML.
struct Step {
    question: &'static str,
    button: &'static str,
    scene: Scene,
    answer: &'static str,
}

/// All that a step shows, so that steps can be taken in any order. An empty field asks for the default.
struct Scene {
    /// As for `--passes`.
    passes: &'static str,
    function: &'static str,
    /// The pass whose changes are on view.
    stage: &'static str,
    tab: &'static str,
    /// Text of the input, whose first occurrence is selected.
    select: &'static str,
}

/// What the page takes from the manual page of a pass.
struct Manual {
    pass: &'static str,
    /// The opening, the rules and the origin, as HTML.
    help: &'static str,
    llvm_command: Option<&'static str>,
}

impl Scene {
    /// Only the passes that are on. The engine's own parser would bring every pass into the page's download.
    fn passes(&self) -> Vec<Pass> {
        let pass = |step: &str| {
            let mut parts = step.split(['<', ';', '>']);
            let mut pass = Pass { name: parts.next()?.to_owned(), on: true, knobs: Default::default() };
            for (knob, value) in parts.filter_map(|setting| setting.split_once('=')) {
                pass.knobs.insert(knob.to_owned(), value.to_owned());
            }
            Some(pass)
        };
        self.passes.split_terminator(',').filter_map(pass).collect()
    }

    fn stage(&self) -> Option<usize> {
        self.passes().iter().position(|pass| pass.name == self.stage)
    }

    fn function(&self) -> Option<String> {
        (!self.function.is_empty()).then(|| self.function.to_owned())
    }
}

/// Each lesson's name and title.
pub fn list() -> Vec<(&'static str, &'static str)> {
    LESSONS.iter().map(|lesson| (lesson.name, lesson.title)).collect()
}

/// The setup names only the passes that the lesson uses; the page lists the others, switched off.
/// With no pass named, it takes the default pipeline.
pub fn open(name: &str) -> Option<Link> {
    let Lesson { input, scene, .. } = LESSONS.iter().find(|lesson| lesson.name == name)?;
    let setup = Setup {
        passes: scene.passes(),
        function: scene.function(),
        stage: scene.stage(),
        tab: scene.tab.to_owned(),
        lesson: Some(name.to_owned()),
        ..Setup::default()
    };
    Some(Link { text: (*input).to_owned(), setup })
}

pub fn help(pass: &str) -> Option<Html> {
    manual(pass).map(|manual| rendered(manual.help))
}

/// The command that runs LLVM's own version of `pass`, from `in.ll` to `out.ll`.
pub fn llvm_command(pass: &str) -> Option<&'static str> {
    manual(pass)?.llvm_command
}

fn manual(pass: &str) -> Option<&'static Manual> {
    MANUALS.iter().find(|manual| manual.pass == pass)
}

/// Only for the tables above: users' text never comes this way.
fn rendered(html: &'static str) -> Html {
    Html::from_html_unchecked(html.into())
}
