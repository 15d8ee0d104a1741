use runtime::Arena;

#[test]
fn every_offset_suits_avx512() {
    let mut arena = Arena::with_capacity(1 << 20);
    for size in [1, 3, 63, 64, 65, 1000, 4097] {
        let offset = arena.allocate(size).expect("there is room");
        assert_eq!(offset % 64, 0, "{size} bytes went to {offset}");
    }
}

#[test]
fn blocks_do_not_overlap() {
    let mut arena = Arena::with_capacity(1 << 12);
    let first = arena.allocate(65).unwrap();
    let second = arena.allocate(1).unwrap();
    assert!(second >= first + 65);
}

#[test]
fn padding_counts_against_the_capacity() {
    let mut arena = Arena::with_capacity(128);
    assert!(arena.allocate(1).is_some());
    assert!(arena.allocate(1).is_some());
    assert!(arena.allocate(1).is_none());
}
