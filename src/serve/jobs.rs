//! The work that pages have started: one job for each page, a few in all, and none for long.

use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use super::failure::Failure;
use crate::Error;
use crate::batch::Progress;

const MOST_JOBS: usize = 4;
const LONGEST_JOB: Duration = Duration::from_secs(120);

/// Which page asks, and how many times it has asked before.
#[derive(Clone, Copy, Default, serde::Deserialize)]
#[serde(default)]
pub struct Ticket {
    page: u64,
    number: u64,
}

#[derive(Default)]
pub struct Jobs(Mutex<Vec<(Ticket, Arc<Progress>)>>);

impl Jobs {
    /// Stops the page's earlier job, and does this one.
    pub fn run<T>(&self, ticket: Ticket, work: impl FnOnce(Arc<Progress>) -> Result<T, Error>) -> Result<T, Failure> {
        let progress = self.admit(ticket)?;
        let (done, finished) = mpsc::channel::<()>();
        let watched = progress.clone();
        let watchdog = std::thread::spawn(move || {
            let is_late = finished.recv_timeout(LONGEST_JOB) == Err(mpsc::RecvTimeoutError::Timeout);
            watched.stop();
            is_late
        });
        let result = work(progress);
        drop(done);
        match (watchdog.join(), result) {
            (Ok(true), Err(_)) => Err(Failure::new(
                422,
                "this takes longer than the workbench's limit of two minutes; use the command line",
            )),
            (_, result) => Ok(result?),
        }
    }

    fn admit(&self, ticket: Ticket) -> Result<Arc<Progress>, Failure> {
        let mut jobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let own = || jobs.iter().filter(|(other, _)| other.page == ticket.page);
        if own().any(|(other, progress)| other.number > ticket.number && !progress.is_stopped()) {
            return Err(Error::Stopped.into());
        }
        own().for_each(|(_, progress)| progress.stop());
        jobs.retain(|(_, progress)| !progress.is_stopped());
        if jobs.len() >= MOST_JOBS {
            return Err(Failure::new(503, "other pages are keeping the workbench busy; try again in a moment"));
        }
        let progress = Arc::<Progress>::default();
        jobs.push((ticket, progress.clone()));
        Ok(progress)
    }
}
