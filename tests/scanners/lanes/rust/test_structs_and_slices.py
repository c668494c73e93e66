from tests.snippets import assert_marks


def test_a_tuple_struct_that_is_made_by_its_derived_default():
    source = """
        #[derive(Default)]
        struct Batch(Vec<u64>);

        impl Batch {
            fn admit(&mut self, hash: u64) {
                if !self.0.contains(&hash) { self.0.push(hash); } // want CX-1
            }
        }

        #[post("/hashes")]
        pub async fn hashes(body: web::Json<Vec<u64>>) {
            let mut batch = Batch::default();
            for hash in body.iter() { batch.admit(*hash); }
        }
    """
    assert_marks({"src/main.rs": source})


def test_the_rest_after_a_split_is_solved_again_for_each_split():
    source = """
        fn slack(widths: &[u32]) -> usize {
            (1..=widths.len().min(4))
                .map(|count| {
                    let (row, rest) = widths.split_at(count);
                    row.len() + slack(rest) // want RC-3
                })
                .min()
                .unwrap_or(0)
        }

        #[post("/sheet")]
        pub async fn sheet(widths: web::Json<Vec<u32>>) {
            if widths.len() > 80 { return; }
            slack(&widths);
        }
    """
    assert_marks({"src/main.rs": source})
