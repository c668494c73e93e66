from tests.snippets import assert_marks

FILES = {}

FILES["Cargo.toml"] = """
[package]
name = "feed"
[dependencies]
axum = "0.7"
"""

FILES["src/main.rs"] = """
mod feed;
mod routes;
use axum::routing::get;

#[tokio::main]
async fn main() {
    let app = Router::new().route("/feed", get(routes::show).post(routes::publish));
    tokio::spawn(async move {
        let mut timer = tokio::time::interval(PERIOD);
        loop {
            tokio::select! {
                _ = timer.tick() => { crate::feed::refresh(&pool).await; }
                _ = stop.recv() => break,
            }
        }
    });
}
"""

FILES["src/feed/mod.rs"] = """
mod ranking;

pub struct Post { pub id: i64, pub author: i64, pub text: String }
pub struct Feed { pub posts: Vec<Post>, pub muted: Vec<i64> }

pub async fn refresh(pool: &PgPool) -> anyhow::Result<()> {
    let posts = sqlx::query_as::<_, Post>("SELECT * FROM posts").fetch_all(pool).await.context("posts")?;
    let muted = sqlx::query_scalar!("SELECT id FROM muted").fetch_all(pool).await?;
    let feed = Feed { posts, muted };
    feed.visible();
    Ok(())
}
"""

FILES["src/feed/ranking.rs"] = """
use super::{Feed, Post};

impl Feed {
    pub fn visible(&self) -> Vec<&Post> {
        self.posts.iter().filter(|post| !self.is_muted(post.author)).collect()
    }

    fn is_muted(&self, author: i64) -> bool {
        self.muted.contains(&author) // want CX-1
    }
}
"""

FILES["src/routes.rs"] = """
use axum::{extract::{Query, State}, Json};

#[derive(Deserialize)]
pub struct Page { size: usize, lines: Vec<String> }

pub async fn show(Query(page): Query<Page>) -> String {
    let mut start = 0;
    while start < page.lines.len() { // want RC-4
        start += page.size;
    }
    let size = page.size.max(1);
    let mut at = 0;
    while at < page.lines.len() {
        at += size;
    }
    String::new()
}

pub async fn publish(State(db): State<Db>, body: String) -> String {
    fn nest(rest: &str) -> (usize, &str) {
        match rest.strip_prefix('>') {
            Some(inner) => { let (depth, rest) = nest(inner); (depth + 1, rest) } // want RC-1
            None => (0, rest),
        }
    }
    let mut text = String::new();
    let mut words: Vec<&str> = Vec::new();
    let mut rest: Vec<char> = body.chars().collect();
    for line in body.lines() {
        text = text.clone() + line; // want CX-2
        words.extend(line.split(' '));
    }
    while !rest.is_empty() {
        rest = rest[1..].to_vec(); // want CX-3
    }
    nest(&body);
    text
}
"""


def test_axum_modules_and_tasks():
    assert_marks(FILES)
