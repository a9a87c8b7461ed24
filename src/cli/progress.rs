//! Long work: its progress bar, and Ctrl-C.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::analysis::Options;
use crate::batch::Progress;

/// Work that takes longer than this gets a progress bar.
const LONG_WORK: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(100);
const TEMPLATE: &str = "{wide_bar} {human_pos} of {human_len} battles, {eta} left";

/// Ctrl-C, or a request to terminate, stops the work and lets the program tidy up after it.
pub fn stop_on_ctrl_c(options: &Options) {
    for signal in [SIGINT, SIGTERM] {
        _ = signal_hook::flag::register(signal, options.progress.is_stopped.clone());
    }
}

/// Does some work, with a progress bar if it takes long.
pub fn watched<T>(options: &Options, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_working, finished) = mpsc::channel();
        scope.spawn(move || show(&options.progress, &finished));
        work()
    })
}

fn show(progress: &Progress, finished: &Receiver<()>) {
    let outlasts = |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    if !outlasts(LONG_WORK) {
        return;
    }
    let bar = ProgressBar::new(0).with_style(ProgressStyle::with_template(TEMPLATE).expect("the template is fixed"));
    while outlasts(REDRAW) {
        let (played, planned) = progress.battles();
        bar.set_length(planned);
        bar.set_position(played);
    }
    bar.finish_and_clear();
}
