//! What `capture` works out from SPIR-V before it loads a driver.

#![no_main]

/// The binary has no library, so this part of it is compiled here again.
#[path = "../../../lsp/src/cli"]
#[expect(dead_code)]
mod cli {
    pub mod capture {
        mod pipeline;
        mod spirv;

        pub fn reflect(bytes: &[u8], specializations: Vec<(u32, String)>) {
            let (name, bytes, entries) = (String::new(), bytes.to_vec(), Vec::new());
            let binaries = vec![pipeline::Binary { name, bytes, entries }];
            let job = pipeline::Job { binaries, specializations, wave: None };
            let Ok(pipeline) = pipeline::Pipeline::new(&job) else { return };
            for shader in &pipeline.shaders {
                shader.module.extensions().count();
                shader.varyings(rspirv::spirv::StorageClass::Output).ok();
            }
        }
    }
}

use libfuzzer_sys::fuzz_target;

// The product catches the panics of rspirv's parser, which the fuzzer's hook would not let it do.
fuzz_target!(init: std::panic::set_hook(Box::new(|_| ())), |bytes: &[u8]| {
    let bytes = &bytes[..bytes.len() / 4 * 4];
    cli::capture::reflect(bytes, Vec::new());
    cli::capture::reflect(bytes, vec![(0, "3".to_owned())]);
});
