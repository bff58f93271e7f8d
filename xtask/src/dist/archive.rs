//! Archives whose bytes depend on nothing but the files in them: no time, owner or umask.

use anyhow::Result;
use flate2::{Compression, read::GzEncoder};
use std::io::{Cursor, Read, Write};
use std::num::NonZero;

/// 1980-01-01, the earliest time that a zip file can hold.
pub const EPOCH: u64 = 315_532_800;

pub struct Entry {
    pub name: String,
    pub mode: u32,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
pub enum Effort {
    Usual,
    /// zopfli: a little smaller, and many times slower.
    Utmost,
}

pub fn tar_gz(entries: &[Entry], effort: Effort) -> Result<Vec<u8>> {
    let mut tar = tar::Builder::new(Vec::new());
    for entry in entries {
        let mut header = tar::Header::new_ustar();
        header.set_size(entry.bytes.len() as u64);
        header.set_mode(entry.mode);
        header.set_mtime(EPOCH);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, &entry.name, &entry.bytes[..])?;
    }
    let (tar, mut packed) = (tar.into_inner()?, Vec::new());
    match effort {
        Effort::Usual => {
            GzEncoder::new(&tar[..], Compression::best()).read_to_end(&mut packed)?;
        }
        Effort::Utmost => {
            let options =
                zopfli::Options { iteration_count: NonZero::<u64>::MIN, ..Default::default() };
            zopfli::compress(options, zopfli::Format::Gzip, &tar[..], &mut packed)?;
        }
    }
    Ok(packed)
}

pub fn zip(entries: &[Entry], effort: Effort) -> Result<Vec<u8>> {
    let level = match effort {
        Effort::Usual => 9,
        Effort::Utmost => 10,
    };
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        let options = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Deflated)
            .compression_level(Some(level))
            .last_modified_time(zip::DateTime::default())
            .unix_permissions(entry.mode);
        zip.start_file(&entry.name, options)?;
        zip.write_all(&entry.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_effort_packs_the_same_bytes_every_time_and_they_unpack() {
        let text = "a program ".repeat(500);
        let entries = [Entry { name: "ccg-hook".into(), mode: 0o755, bytes: text.clone().into() }];
        for effort in [Effort::Usual, Effort::Utmost] {
            let packed = tar_gz(&entries, effort).unwrap();
            assert_eq!(packed, tar_gz(&entries, effort).unwrap());
            let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(&packed[..]));
            let entry = tar.entries().unwrap().next().unwrap().unwrap();
            assert_eq!(entry.header().mtime().unwrap(), EPOCH);
            assert_eq!(std::io::read_to_string(entry).unwrap(), text);

            let packed = zip(&entries, effort).unwrap();
            assert_eq!(packed, zip(&entries, effort).unwrap());
            let mut zip = zip::ZipArchive::new(Cursor::new(packed)).unwrap();
            let entry = zip.by_name("ccg-hook").unwrap();
            assert_eq!(entry.last_modified(), Some(zip::DateTime::default()));
            assert_eq!(std::io::read_to_string(entry).unwrap(), text);
        }
    }
}
