//! Standard output, or a file that appears only once it is whole.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;

/// How long a result may wait in the buffer while more arrive.
const PATIENCE: Duration = Duration::from_millis(50);

const BUFFER_BYTES: usize = 1 << 16;

pub(super) enum Output {
    Stream { writer: BufWriter<Box<dyn Write + Send>>, flushed: Instant, is_terminal: bool },
    File { writer: BufWriter<AtomicWriteFile>, path: PathBuf },
}

impl Output {
    /// Opens the file at `path`, or else standard output.
    pub fn open(path: Option<&Path>) -> anyhow::Result<Output> {
        let stream = |writer: Box<dyn Write + Send>, is_terminal| Output::Stream {
            writer: BufWriter::with_capacity(BUFFER_BYTES, writer),
            flushed: Instant::now(),
            is_terminal,
        };
        let Some(path) = path else { return Ok(stream(Box::new(io::stdout()), io::stdout().is_terminal())) };
        // A device or a pipe is written to, never replaced.
        let opened = if path.metadata().is_ok_and(|about| !about.is_file()) {
            std::fs::File::create(path).map(|device| stream(Box::new(device), false))
        } else {
            let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            AtomicWriteFile::open(target).map(|file| Output::File {
                writer: BufWriter::with_capacity(BUFFER_BYTES, file),
                path: path.to_owned(),
            })
        };
        opened.with_context(|| cannot_write(path))
    }

    /// Writes a whole file.
    pub fn save(path: &Path, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
        let mut output = Output::open(Some(path))?;
        output.write(content)?;
        output.finish()
    }

    /// Writes to standard output.
    pub fn print(content: impl AsRef<[u8]>) -> anyhow::Result<()> {
        let mut output = Output::open(None)?;
        output.write(content)?;
        output.finish()
    }

    /// Lets the work go on after the reader of a pipe has left, for the sake of other files.
    pub fn outlive_reader(&mut self) {
        if let Output::Stream { writer, .. } = self {
            let pipe = std::mem::replace(writer.get_mut(), Box::new(io::sink()));
            *writer.get_mut() = Box::new(UntilClosed(pipe));
        }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Output::Stream { is_terminal: true, .. })
    }

    /// Whether the reader is a person at a terminal who has not asked for plain text.
    pub fn wants_colour(&self) -> bool {
        self.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    pub fn write(&mut self, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
        match self {
            Output::File { writer, path } => {
                writer.write_all(content.as_ref()).with_context(|| cannot_write(path))
            }
            Output::Stream { writer, flushed, is_terminal } => {
                writer.write_all(content.as_ref()).context(CANNOT_WRITE)?;
                if *is_terminal || flushed.elapsed() > PATIENCE {
                    *flushed = Instant::now();
                    writer.flush().context(CANNOT_WRITE)?;
                }
                Ok(())
            }
        }
    }

    /// Ends the output. Without this, a file is left as it was.
    pub fn finish(self) -> anyhow::Result<()> {
        match self {
            Output::Stream { mut writer, .. } => writer.flush().context(CANNOT_WRITE),
            Output::File { writer, path } => {
                let file = writer.into_inner().map_err(io::IntoInnerError::into_error);
                file.and_then(AtomicWriteFile::commit).with_context(|| cannot_write(&path))
            }
        }
    }
}

/// A pipe that discards what is written once its reader has left.
struct UntilClosed<W>(W);

impl<W: Write> Write for UntilClosed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(otherwise) } else { Err(error) })
}

const CANNOT_WRITE: &str = "cannot write the results";

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
