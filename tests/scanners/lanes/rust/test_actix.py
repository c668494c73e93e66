from tests.snippets import assert_marks

FILES = {}

FILES["Cargo.toml"] = """
[package]
name = "shop"
[dependencies]
actix-web = "4"
"""

FILES["src/main.rs"] = """
mod db;
mod handlers;

#[actix_web::main]
async fn main() {
    HttpServer::new(|| App::new().service(handlers::import).route("/rank", web::get().to(handlers::rank))).run().await
}
"""

FILES["src/db.rs"] = """
use diesel::prelude::*;

#[derive(Clone, Queryable)]
pub struct Item {
    pub id: i64,
    pub parent_id: Option<i64>,
    pub sku: String,
    pub price: u64,
}

pub struct Store {
    pool: PgPool,
}

impl Store {
    pub async fn items(&self) -> Result<Vec<Item>, Error> {
        sqlx::query_as!(Item, "SELECT * FROM items").fetch_all(&self.pool).await
    }

    pub async fn newest(&self) -> Result<Vec<Item>, Error> {
        sqlx::query_as("SELECT * FROM items ORDER BY id DESC LIMIT 20").fetch_all(&self.pool).await
    }

    pub async fn item(&self, id: i64) -> Result<Item, Error> {
        sqlx::query_as("SELECT * FROM items WHERE id = $1").bind(id).fetch_one(&self.pool).await
    }

    pub async fn root(&self, id: i64) -> Result<Item, Error> {
        let mut item = self.item(id).await?;
        while let Some(parent) = item.parent_id { // want RC-2 unconfirmed
            item = self.item(parent).await?;
        }
        Ok(item)
    }

    pub async fn sweep(&self) -> Result<(), Error> {
        let mut since = 0;
        loop { // want RC-4
            let page: Vec<Item> = sqlx::query_as("SELECT * FROM items WHERE price >= $1 ORDER BY price LIMIT 100")
                .bind(since)
                .fetch_all(&self.pool)
                .await?;
            let Some(last) = page.last() else { break };
            since = last.price;
        }
        Ok(())
    }
}

pub fn load(conn: &mut PgConnection) -> Vec<Item> {
    items::table.filter(items::price.gt(0)).load::<Item>(conn).unwrap()
}

pub fn load_few(conn: &mut PgConnection) -> Vec<Item> {
    items::table.limit(10).load::<Item>(conn).unwrap()
}
"""

FILES["src/handlers.rs"] = r"""
use crate::db::{self, Item, Store};
use std::collections::{HashMap, HashSet, VecDeque};

#[derive(Deserialize, Validate)]
pub struct Import {
    skus: Vec<String>,
    #[validate(length(max = 20))]
    tags: Vec<String>,
}

#[post("/import")]
pub async fn import(store: web::Data<Store>, body: web::Json<Import>) -> Result<HttpResponse, Error> {
    let body = body.into_inner();
    let items = store.items().await?;
    let newest = store.newest().await?;
    let known: HashSet<_> = items.iter().map(|item| &item.sku).collect();
    let listed = items.iter().map(|item| item.sku.clone()).collect::<Vec<_>>();
    let mut report = String::new();
    let mut log = Vec::new();
    let mut queue = VecDeque::new();
    for sku in &body.skus {
        let item = items.iter().find(|item| &item.sku == sku); // want CX-1
        let fresh = newest.iter().any(|item| &item.sku == sku);
        if known.contains(sku) || body.tags.contains(sku) {
            report = format!("{report}{sku}\n"); // want CX-2
        }
        if listed.contains(sku) { // want CX-1
            log.insert(0, item.map(|item| item.id)); // want CX-3
            queue.push_front(fresh);
        }
    }
    store.root(1).await?;
    store.sweep().await?;
    Ok(HttpResponse::Ok().json((report, log)))
}

struct Ranking {
    items: Vec<Item>,
    by_id: HashMap<i64, usize>,
}

impl Ranking {
    fn new(items: Vec<Item>) -> Self {
        Self { items, by_id: HashMap::new() }
    }

    fn place(&self, id: i64) -> Option<usize> {
        self.items.iter().position(|item| item.id == id) // want CX-1
    }

    fn all(&self) -> Vec<u64> {
        let mut shares = vec![];
        for item in &self.items {
            let total: u64 = self.items.iter().map(|other| other.price).sum(); // want CX-4
            shares.push(total + self.place(item.id).unwrap_or(0) as u64 + self.by_id[&item.id] as u64);
        }
        shares
    }
}

pub async fn rank(pool: web::Data<Pool>) -> impl Responder {
    let mut conn = pool.get().unwrap();
    let few = db::load_few(&mut conn);
    let items = db::load(&mut conn);
    let mut ids = HashMap::new();
    for item in items.iter() {
        let item = item.clone();
        ids.insert(0, few.iter().filter(|other| other.id == item.id).count());
        ids.remove(&0);
    }
    web::Json(Ranking::new(items).all())
}

#[cfg(test)]
mod tests {
    fn spin(all: Vec<u8>) {
        loop {}
    }
}
"""


def test_actix_sqlx_and_diesel():
    assert_marks(FILES)
