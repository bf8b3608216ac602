//! The heap. Growing WebAssembly memory is slow, and talc alone would do it for every 64 KB.

use std::alloc::Layout;
use std::arch::wasm32::{memory_grow, memory_size};

use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE_BYTES: usize = 1 << 16;
const MAX_STEP_PAGES: usize = 1024;

#[global_allocator]
static ALLOCATOR: TalcSyncCell<GrowInSteps, WasmBinning> = TalcSyncCell::new_wasm(GrowInSteps);

/// Grows by half each time. Pages that are never touched take no memory.
#[derive(Debug)]
struct GrowInSteps;

// SAFETY: `acquire` does not allocate.
#[allow(unsafe_code)]
unsafe impl Source for GrowInSteps {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // The extra page has room for talc's own records.
        let needed = (layout.size() + layout.align()).div_ceil(PAGE_BYTES) + 1;
        let pages = needed.max((memory_size::<0>() / 2).min(MAX_STEP_PAGES));
        let first_page = Some(memory_grow::<0>(pages)).filter(|&page| page != usize::MAX).ok_or(())?;
        // SAFETY: these pages have just been added, so nothing else refers to them.
        unsafe { talc.claim((first_page * PAGE_BYTES) as *mut u8, pages * PAGE_BYTES) }.map(drop).ok_or(())
    }
}
