package demo

import (
	"time"

	"revq/internal/support/fakehub"
)

// runtimeSources are what the pull request of poolAllocator starts from.
var runtimeSources = files{
	"CODEOWNERS":     "* @sofia-r\n/src/alloc/ @you\n",
	"Cargo.lock":     "[[package]]\nname = \"runtime\"\nversion = \"0.7.0\"\n",
	"docs/memory.md": "# Memory\n\nEvery tensor lives in the arena.\n",
	"src/arena.rs":   firstArena,
	"src/lib.rs":     "mod arena;\nmod scratch;\n\npub use arena::Arena;\n",
	"src/scratch.rs": "/// A buffer that each operator allocates anew.\npub fn scratch(len: usize) -> Vec<u8> {\n" +
		"    vec![0; len]\n}\n",
}

const poolSource = `/// Hands out blocks of one size, and takes them back.
pub struct Pool {
    block: usize,
    free: Vec<Box<[u8]>>,
}

impl Pool {
    pub fn new(block: usize) -> Self {
        Pool { block, free: Vec::new() }
    }

    pub fn take(&mut self) -> Box<[u8]> {
        self.free.pop().unwrap_or_else(|| vec![0; self.block].into())
    }

    pub fn give_back(&mut self, block: Box<[u8]>) {
        self.free.push(block);
    }
}
`

const poolTest = `use runtime::Pool;

#[test]
fn a_block_is_used_again() {
    let mut pool = Pool::new(64);
    let block = pool.take();
    let address = block.as_ptr();
    pool.give_back(block);
    assert_eq!(pool.take().as_ptr(), address);
}
`

// poolAllocator is a change in several folders and commits, for the tree and the reading order.
func poolAllocator(hub *fakehub.Hub, repo *fakehub.Repo) {
	aligned := alignArena(hub, repo)
	hub.Ago(4 * day)
	pool := repo.Open(pull{
		Number: 1131, Title: "Reuse scratch buffers from a pool", Author: "amara-o", Requested: []string{you},
		Body:    "Best read commit by commit.",
		Message: "Add a pool of blocks\n\nA decode step spends 9% of its time in malloc, all of it for\nbuffers of one size.",
	}, files{
		"src/alloc/mod.rs":  "mod pool;\n\npub use pool::Pool;\n",
		"src/alloc/pool.rs": poolSource,
	})
	pool.Push("Replace scratch() with the pool\n\nIt has no callers left.", files{
		"src/lib.rs":     "mod alloc;\nmod arena;\n\npub use alloc::Pool;\npub use arena::Arena;\n",
		"src/scratch.rs": fakehub.Deleted,
		"Cargo.lock":     edit(runtimeSources["Cargo.lock"], "0.7.0", "0.8.0"),
	})
	pool.Push("Test and describe the pool", files{
		"docs/memory.md": runtimeSources["docs/memory.md"] + "Scratch buffers come from a pool.\n",
		"tests/pool.rs":  poolTest,
		"tests/traces/decode_small_batch_fp16_cached/sizes.txt": "64\n64\n",
		"tests/traces/decode_small_batch_int8_cached/sizes.txt": "32\n32\n",
	})
	hub.Ago(3*day + 2*time.Hour)
	pool.Pass("Build", "arm64", "x86_64", "wasm")
	pool.Review("sofia-r", "COMMENTED", "",
		place{Path: "src/alloc/pool.rs", Line: 17, Body: "The next user sees the old bytes. Should this zero them?"})
	pool.Comment("jonas-w", "The arena aligns what it hands out, and the pool does not:\n"+aligned)
}
