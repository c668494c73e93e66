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


def test_a_spawned_call_is_a_job_whose_overflow_ends_the_process():
    source = """
        async fn sweep(pool: PgPool) {
            let rows: Vec<(i64, i64)> = sqlx::query_as("SELECT id, parent_id FROM albums").fetch_all(&pool).await;
            let mut children: HashMap<i64, Vec<i64>> = HashMap::new();
            for (id, parent) in rows { children.entry(parent).or_default().push(id); }
            count(0, &children);
        }

        fn count(album: i64, children: &HashMap<i64, Vec<i64>>) -> usize {
            children[&album].iter().map(|&child| 1 + count(child, children)).sum() // want RC-1 high
        }

        #[tokio::main]
        async fn main() {
            tokio::spawn(sweep(connect().await));
            HttpServer::new(|| App::new()).run().await
        }
    """
    assert_marks({"src/main.rs": source}, classes=frozenset({"RC-1"}))
