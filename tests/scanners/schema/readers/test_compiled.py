"""The ORMs and drivers of C#, Go and Rust."""

import pytest

from tests.snippets import DATABASE_CLASSES, assert_marks


@pytest.mark.parametrize("has_proxies", [True, False])
def test_entity_framework_and_dapper(has_proxies):
    source = """
        using Dapper;
        using Microsoft.AspNetCore.Mvc;
        using Microsoft.EntityFrameworkCore;
        class Town { public int Id { get; set; } public string Name { get; set; } }
        class Shop { public int Id { get; set; } public virtual Town Town { get; set; } }
        class Sale { public int ShopId { get; set; } public virtual Shop Shop { get; set; } }
        class Store : DbContext {
            public DbSet<Sale> Sales { get; set; }
            public DbSet<Town> Towns { get; set; }
            public DbSet<Shop> Shops => Set<Shop>();
            void Configure(Builder options) { options.PROXIES(); }
        }
        class SalesController(Store db, IDbConnection link) : ControllerBase {
            [HttpGet] public async Task Index() {
                var sales = await db.Sales.Where(s => s.ShopId > 0).ToListAsync();
                foreach (var a in sales) Print(a.Shop.Town.Name); // LAZY
                foreach (var b in db.Sales.Include(s => s.Shop).ThenInclude(s => s.Town)) Print(b.Shop.Town.Name);
                foreach (var c in db.Sales.Select(s => new { s.Shop.Town }).ToList()) Print(c.Town.Name);
                foreach (var d in sales) await db.Shops.FirstAsync(s => s.Id == d.ShopId); // want DB-1
                foreach (var e in sales) await db.SaveChangesAsync(); // want DB-1
                foreach (var f in sales) db.Sales.Remove(f);
                foreach (var g in sales) link.Execute("delete from Notes where Id = @Id", g); // want DB-1
                foreach (var ids in sales.Chunk(500)) db.Shops.Where(s => ids.Contains(s.Id)).ExecuteDelete();
                Print(db.Sales.ToList().Count); // want DB-3
                Print(db.Sales.Count());
            }
        }
    """
    source = source.replace("PROXIES", "UseLazyLoadingProxies" if has_proxies else "UseNpgsql")
    assert_marks({"Sales.cs": source.replace("LAZY", "want DB-2" * has_proxies)}, classes=DATABASE_CLASSES)


def test_gorm_and_database_sql():
    source = """
        package shop
        import ("database/sql"; "net/http"; "gorm.io/gorm")
        type Sale struct { gorm.Model; ShopID uint }
        type Shop struct { gorm.Model; Name string }
        type Server struct { db *gorm.DB; raw *sql.DB }
        func (s *Server) shop(id uint) Shop {
            var shop Shop
            s.db.Where("id = ?", id).First(&shop)
            return shop
        }
        func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
            var sales []Sale
            s.db.WithContext(r.Context()).Find(&sales)
            for _, sale := range sales { use(s.shop(sale.ShopID)) } // want DB-1
            for _, sale := range sales { use(s.db.Where("id = ?", sale.ShopID)) }
            for _, sale := range sales { s.raw.Exec("delete from notes where id = $1", sale.ID) } // want DB-1
            rows, _ := s.raw.QueryContext(r.Context(), "select id from shops")
            for rows.Next() { s.raw.QueryRow("select name from towns where id = $1", 1).Scan(&w) } // want DB-1
            for _, key := range []string{"a", "b"} { s.raw.Exec("delete from flags where key = $1", key) }
            var all []Sale
            s.db.Find(&all) // want DB-3
            use(len(all))
        }
    """
    assert_marks({"shop/server.go": source}, classes=DATABASE_CLASSES)


def test_sqlx_and_diesel():
    source = """
        use actix_web::get;
        use diesel::prelude::*;
        use sqlx::PgPool;
        #[get("/sales")]
        async fn index(pool: &PgPool, conn: &mut PgConnection) {
            let found = sqlx::query_as!(Sale, "select * from sales").fetch_all(pool).await?;
            for sale in &found {
                sqlx::query("select * from shops where id = $1").bind(sale.id).fetch_one(pool).await?; // want DB-1
            }
            sqlx::query("select * from shops where id = any($1)").bind(&found).fetch_all(pool).await?;
            let listed = shops::table.filter(shops::open.eq(true)).load::<Shop>(conn)?;
            for shop in &listed {
                Sale::belonging_to(shop).load::<Sale>(conn)?; // want DB-1
            }
            for shop in &listed {
                diesel::delete(notes::table.find(shop.id)).execute(conn)?; // want DB-1
            }
            Sale::belonging_to(&listed).load::<Sale>(conn)?;
            let all = sales::table.load::<Sale>(conn)?; // want DB-3
            print(all.len());
        }
    """
    assert_marks({"src/main.rs": source}, classes=DATABASE_CLASSES)


def test_beego():
    source = """
        package shop
        import ("net/http"; "github.com/beego/beego/v2/client/orm")
        type Sale struct { ID int64 }
        func sales(o orm.Ormer) (orm.QuerySeter, error) { return o.QueryTable(&Sale{}), nil }
        func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
            var all []*Sale
            query, _ := sales(orm.NewOrm())
            query.All(&all)
            for _, sale := range all { query.Filter("parent", sale.ID).Count() } // want DB-1
            for _, sale := range all { query = query.Exclude("id", sale.ID) }
        }
    """
    assert_marks({"shop/server.go": source}, classes=DATABASE_CLASSES)
