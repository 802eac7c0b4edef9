//! Compiles the lessons, the glossary and the passes' manual pages into tables, so that the page
//! needs no Markdown parser.

mod markdown;
mod script;
#[path = "../src/glossary/spelling.rs"]
mod spelling;

use std::path::Path;
use std::{env, fs};

use markdown::{Entry, render};
use script::{Lesson, Section, read};

fn main() {
    println!("cargo::rerun-if-changed=../www/lessons");
    println!("cargo::rerun-if-changed=../docs/passes");
    let root = Path::new("..");
    let glossary = markdown::glossary(&read(&root.join("www/lessons/glossary.md")));
    let lessons = list(&script::lessons(root), |it| lesson(it, &glossary));
    let manuals = list(&script::entries(&root.join("docs/passes")), |path| manual(path, &glossary));
    write(
        "lessons.rs",
        format!("static LESSONS: &[Lesson] = {lessons}; static MANUALS: &[Manual] = {manuals};"),
    );

    let (terms, words): (Vec<_>, Vec<_>) = glossary.iter().partition(|entry| entry.is_term);
    let [terms, words] =
        [terms, words].map(|all| list(&all, |it| format!("({:?}, {:?})", it.word, it.meaning)));
    write("glossary.rs", format!("static TERMS: &[Entry] = {terms}; static IR_WORDS: &[Entry] = {words};"));
}

fn write(name: &str, code: String) {
    let out = env::var_os("OUT_DIR").expect("cargo names a folder");
    fs::write(Path::new(&out).join(name), code).expect("the folder is writable");
}

fn list<T>(items: &[T], item: impl Fn(&T) -> String) -> String {
    format!("&[{}]", items.iter().map(item).collect::<Vec<_>>().join(",\n"))
}

fn lesson(lesson: &Lesson, glossary: &[Entry]) -> String {
    let Lesson { folder, opening, steps } = lesson;
    let source = lesson.source().map(|source| [read(&source), read(&folder.join("compile.sh"))]);
    format!(
        "Lesson {{ name: {:?}, title: {:?}, introduction: {:?}, input: {:?}, source: {source:?}, scene: {:?}, steps: {} }}",
        folder.file_name().unwrap_or_default(),
        opening.heading,
        render(&format!("{}{}", opening.question, opening.answer), glossary),
        read(&folder.join("input.ll")),
        opening.scene,
        list(steps, |it| step(it, glossary)),
    )
}

fn step(Section { heading, question, scene, answer, .. }: &Section, glossary: &[Entry]) -> String {
    let (question, answer) = (render(question, glossary), render(answer, glossary));
    format!("Step {{ question: {question:?}, button: {heading:?}, scene: {scene:?}, answer: {answer:?} }}")
}

fn manual(path: &Path, glossary: &[Entry]) -> String {
    let text = read(path);
    let body = text.split_once('\n').map_or("", |(_title, body)| body);
    let is_shown = |(index, section): &(usize, &str)| {
        *index == 0 || matches!(section.lines().next(), Some("Rules" | "Origin"))
    };
    let shown: Vec<_> =
        body.split("\n## ").enumerate().filter(is_shown).map(|(_, section)| section).collect();
    assert!(shown.len() == 3, "{} needs `## Rules` and `## Origin`", path.display());
    format!(
        "Manual {{ pass: {:?}, help: {:?}, llvm_command: {:?} }}",
        path.file_stem().unwrap_or_default(),
        render(&shown.join("\n## "), glossary),
        text.lines().find(|line| line.starts_with("opt-22 ")),
    )
}
