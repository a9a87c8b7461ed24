//! The `evenfield` command.

fn main() -> std::process::ExitCode {
    evenfield::command_line()
}
