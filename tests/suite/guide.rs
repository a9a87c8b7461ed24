//! The commands in the guide, and in the examples' comments, work.

use crate::support::*;

/// Runs each with few battles, where it plays any.
fn run_all(desk: &Desk, commands: impl Iterator<Item = String>) -> usize {
    let is_quick = |command: &str| {
        ["new", "check", "import", "schema"].iter().any(|word| command.starts_with(word)) || command.contains(" -n ")
    };
    let shortened = |command: String| {
        if is_quick(&command) { command } else { format!("{} -n 12", command.replace(" --precision 0.5%", "")) }
    };
    let outputs: Vec<_> = commands.map(|command| desk.run(&shortened(command.replace(" --open", "")))).collect();
    outputs.len()
}

#[test]
fn the_guides_commands_work() {
    let guide = std::fs::read_to_string(project().join("docs/guide.md")).unwrap();
    let commands = guide
        .lines()
        .filter_map(|line| line.strip_prefix("evenfield "))
        .filter(|command| !command.starts_with("serve"));
    assert!(run_all(&Desk::new(), commands.map(String::from)) > 10);
}

#[test]
fn the_commands_in_the_examples_work() {
    let texts: String = files_in("configs", "toml").iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    let commands = texts.lines().filter_map(|line| line.strip_prefix("#   evenfield "));
    let in_configs = |command: &str| {
        command
            .split(' ')
            .map(|word| {
                if word.ends_with(".toml") || word.ends_with(".csv") { format!("configs/{word}") } else { word.into() }
            })
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert!(run_all(&Desk::new(), commands.map(in_configs)) > 6);
}
