//! Reads the folders of `www/lessons`, whose format `docs/lessons.md` describes. The tests read them with this too.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Lesson {
    pub folder: PathBuf,
    /// The text before the first step. Its heading is the lesson's title.
    pub opening: Section,
    pub steps: Vec<Section>,
}

#[derive(Default)]
pub struct Section {
    pub heading: String,
    /// The Markdown before the `show` block.
    pub question: String,
    pub scene: Scene,
    /// The Markdown after it.
    pub answer: String,
    /// The lines of the `expect` block.
    pub claims: Vec<String>,
}

/// A `show` block. What it leaves out is empty, but for the passes and the function, which carry over.
#[derive(Debug, Default)]
pub struct Scene {
    pub passes: String,
    pub function: String,
    pub stage: String,
    pub tab: String,
    pub select: String,
}

/// The paths in `folder`, in order.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("the folder is readable").path()).collect();
    paths.sort();
    paths
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Every lesson of the checkout at `root`. A mistake in one stops the build.
pub fn lessons(root: &Path) -> Vec<Lesson> {
    let lesson = |folder: PathBuf| {
        let path = folder.join("lesson.md");
        let mut steps = sections(&read(&path)).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        Lesson { folder, opening: steps.remove(0), steps }
    };
    entries(&root.join("www/lessons")).into_iter().filter(|path| path.is_dir()).map(lesson).collect()
}

impl Lesson {
    /// The file that the input was compiled from.
    pub fn source(&self) -> Option<PathBuf> {
        entries(&self.folder).into_iter().find(|path| path.file_stem().is_some_and(|stem| stem == "source"))
    }
}

fn sections(text: &str) -> Result<Vec<Section>, String> {
    let mut sections: Vec<Section> = Vec::new();
    let mut lines = text.lines();
    let mut is_shown = false;
    while let Some(line) = lines.next() {
        if let Some(heading) = line.strip_prefix(if sections.is_empty() { "# " } else { "## " }) {
            let scene = sections.last().map_or_else(Scene::default, |last| last.scene.carried_over());
            sections.push(Section { heading: heading.to_owned(), scene, ..Section::default() });
            is_shown = false;
            continue;
        }
        let section = sections.last_mut().ok_or("the first line must be `# Title`")?;
        let mut block = lines.by_ref().take_while(|line| *line != "```");
        match line {
            "```show" => {
                block.try_for_each(|setting| section.scene.set(setting))?;
                is_shown = true;
            }
            "```expect" => section.claims.extend(block.map(str::to_owned)),
            _ if is_shown => section.answer.extend([line, "\n"]),
            _ => section.question.extend([line, "\n"]),
        }
    }
    let is_incomplete = |step: &&Section| {
        step.question.trim().is_empty() || step.answer.trim().is_empty() || step.claims.is_empty()
    };
    match sections.iter().skip(1).find(is_incomplete) {
        Some(step) => Err(format!("“{}” needs a question, `show`, an answer and `expect`", step.heading)),
        None if sections.len() < 2 => Err("a lesson needs a step, which starts with `## `".to_owned()),
        None => Ok(sections),
    }
}

impl Scene {
    fn carried_over(&self) -> Scene {
        Scene { passes: self.passes.clone(), function: self.function.clone(), ..Scene::default() }
    }

    fn set(&mut self, setting: &str) -> Result<(), String> {
        let (field, value) = match setting.split_once(' ') {
            Some(("passes", value)) => (&mut self.passes, value),
            Some(("function", value)) => (&mut self.function, value),
            Some(("stage", value)) => (&mut self.stage, value),
            Some(("tab", value @ ("picture" | "flow" | "remarks" | "check" | "run"))) => {
                (&mut self.tab, value)
            }
            Some(("select", value)) => (&mut self.select, value),
            _ => return Err(format!("`show` cannot take `{setting}`; docs/lessons.md lists its settings")),
        };
        value.clone_into(field);
        Ok(())
    }
}
