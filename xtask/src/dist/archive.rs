//! Archives whose bytes depend on nothing but the files in them: no time, owner or umask.

use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use std::io::{Cursor, Write};

/// 1980-01-01, the earliest time that a zip file can hold.
pub const EPOCH: u64 = 315_532_800;

pub struct Entry {
    pub name: String,
    pub mode: u32,
    pub bytes: Vec<u8>,
}

pub fn tar_gz(entries: &[Entry]) -> Result<Vec<u8>> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::best()));
    for entry in entries {
        let mut header = tar::Header::new_ustar();
        header.set_size(entry.bytes.len() as u64);
        header.set_mode(entry.mode);
        header.set_mtime(EPOCH);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, &entry.name, &entry.bytes[..])?;
    }
    Ok(tar.into_inner()?.finish()?)
}

pub fn zip(entries: &[Entry]) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        let options = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Deflated)
            .compression_level(Some(9))
            .last_modified_time(zip::DateTime::default())
            .unix_permissions(entry.mode);
        zip.start_file(&entry.name, options)?;
        zip.write_all(&entry.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
