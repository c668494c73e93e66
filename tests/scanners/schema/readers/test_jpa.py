from tests.snippets import DATABASE_CLASSES, assert_marks

JAVA = """
    import jakarta.persistence.*;
    import java.util.List;
    import org.springframework.data.jpa.repository.JpaRepository;
    import org.springframework.jdbc.core.JdbcTemplate;
    @Entity class Town { @Id Long id; String name; }
    @Entity class Shop { @Id Long id; String name; @ManyToOne Town town; }
    @Entity class Line { @Id Long id; @ManyToOne(fetch = FetchType.LAZY) Sale sale; }
    @Entity class Sale {
        @Id Long id;
        @ManyToOne(fetch = FetchType.LAZY) Shop shop;
        @OneToMany(mappedBy = "sale") List<Line> lines;
        @BatchSize(size = 50) @OneToMany List<Line> returned;
        Shop getShop() { return shop; }
    }
    interface Shops extends JpaRepository<Shop, Long> {}
    interface Sales extends JpaRepository<Sale, Long> {
        List<Sale> findByPaid(boolean paid);
        long countByShopId(Long id);
        @EntityGraph(attributePaths = {"shop"}) List<Sale> findByOpen(boolean open);
        String ALL = "select s from Sale s ";
        @Query(ALL + "join fetch s.lines l") List<Sale> withLines();
        @Query(ALL) List<Sale> withLines(int unused);
    }
    interface Notes { @SqlUpdate("delete from notes where sale_id = :id") void drop(long id); }
    @RestController class Api {
        Sales sales; Shops shops; Notes notes; EntityManager em; JdbcTemplate jdbc;
        @GetMapping("/a") void read() {%s}
        @Transactional @PostMapping("/b") void pay() { for (Sale sale : sales.findAll()) keep(sale); }
        void keep(Sale sale) { sales.save(sale); }
    }
"""


def assert_spring(body, **more):
    return assert_marks({"src/main/java/Api.java": JAVA % body, **more}, classes=DATABASE_CLASSES)


def test_lazy_and_eager_relations():
    assert_spring("""
        for (Sale a : sales.findByPaid(true)) print(a.getShop().getName()); // want DB-2
        for (Sale b : sales.findByPaid(true)) print(b.getShop().getId(), b.getReturned().size());
        for (Sale c : sales.findByOpen(true)) print(c.getShop().getTown().getName());
        for (Sale d : sales.withLines()) print(d.getLines().size());
        for (Sale h : (List<Sale>) untraced()) print(h.getLines().size());
        for (Sale i : em.createQuery("from Sale s " + joins(), Sale.class).getResultList()) print(i.getLines());
        sales.findAll(pageable).stream().map(e -> e.getLines().size()).toList(); // want DB-2 medium
        for (Shop f : shops.findAll()) print(f.getTown().getName()); // want DB-2
        for (Sale g : em.createQuery("from Sale s", Sale.class).getResultList()) print(g.getLines()); // want DB-2
    """)


def test_a_batch_size_for_all_relations():
    settings = {"src/main/resources/application.properties": "hibernate.default_batch_fetch_size=50"}
    assert_spring("for (Sale sale : sales.findAll()) print(sale.getLines().size());", **settings)


def test_statements_per_row_and_whole_tables():
    assert_spring("""
        for (Shop a : shops.findAll()) print(sales.countByShopId(a.getId())); // want DB-1
        for (Shop b : shops.findAll()) sales.findById(b.getId()).orElseThrow(); // want DB-1
        for (Shop c : shops.findAll()) shops.save(c); // want DB-1
        for (Shop d : shops.findAll()) jdbc.update("delete from notes where id = ?", d.getId()); // want DB-1
        for (Sale e : sales.findAll()) notes.drop(e.getId()); // want DB-1
        print(sales.findAll().size()); // want DB-3
        print(sales.count());
    """)


def test_kotlin():
    source = """
        import jakarta.persistence.*
        import org.springframework.data.jpa.repository.*
        @Entity class Shop(@Id val id: Long, val name: String)
        @Entity class Sale(@Id val id: Long, @ManyToOne(fetch = FetchType.LAZY) val shop: Shop)
        interface Sales : JpaRepository<Sale, Long> {
            fun findByPaid(paid: Boolean): List<Sale>
            @EntityGraph(attributePaths = ["shop"])
            fun findByOpen(open: Boolean): List<Sale>
        }
        @RestController
        class Api(private val sales: Sales) {
            @GetMapping("/a")
            fun read() {
                print(sales.findByPaid(true).map { it.shop.name }) // want DB-2
                print(sales.findByPaid(true).map { it.shop.id })
                print(sales.findByOpen(true).map { it.shop.name })
                sales.findAll().forEach { sales.existsById(it.id) } // want DB-1
            }
        }
    """
    assert_marks({"src/main/kotlin/Api.kt": source}, classes=DATABASE_CLASSES)


def test_doctrine():
    source = """<?php
        use Doctrine\\ORM\\EntityManagerInterface;
        use Doctrine\\ORM\\Mapping as ORM;
        use Doctrine\\Bundle\\DoctrineBundle\\Repository\\ServiceEntityRepository;
        use Symfony\\Component\\Routing\\Attribute\\Route;
        #[ORM\\Entity] class Shop { #[ORM\\Id] private int $id; }
        #[ORM\\Entity] class Sale {
            #[ORM\\ManyToOne] private Shop $shop;
            /** @ORM\\OneToMany(targetEntity="Sale", mappedBy="parent", fetch="EAGER") */
            private $parts;
            public function getShop(): Shop { return $this->shop; }
        }
        class SaleRepository extends ServiceEntityRepository {
            public function withShops() {
                return $this->createQueryBuilder('s')->leftJoin('s.shop', 'p')->addSelect('p')->getQuery()->getResult();
            }
        }
        class SaleController extends AbstractController {
            #[Route('/sales')]
            public function index(SaleRepository $sales, EntityManagerInterface $em) {
                foreach ($sales->findAll() as $a) { echo $a->getShop()->getName(); } // want DB-2
                foreach ($sales->findAll() as $b) { echo $b->getShop()->getId(), count($b->getParts()); }
                foreach ($em->getRepository(Sale::class)->withShops() as $c) { echo $c->getShop()->getName(); }
                foreach ($sales->withShops() as $d) { $em->flush(); } // want DB-1
                foreach ($sales->withShops() as $e) { $em->persist($e); }
                echo count($sales->findAll()); // want DB-3
            }
        }
    """
    assert_marks({"src/Sales.php": source}, classes=DATABASE_CLASSES)


def test_jdo_and_an_attached_interface():
    source = """
        import javax.jdo.*;
        import org.jdbi.v3.core.*;
        @PersistenceCapable class Sale { @Persistent long total; }
        interface Notes { @SqlQuery("select id from notes where sale_id = :id") List<Long> of(long id); }
        @RestController class Api {
            PersistenceManager pm;
            @GetMapping("/a") void read(Object handle) {
                var notes = handle.attach(Notes.class);
                var sales = pm.newQuery(Sale.class).executeList();
                for (Sale a : sales) pm.newQuery(Sale.class, "total == :t").execute(a.getTotal()); // want DB-1
                for (Sale b : sales) print(pm.newQuery(Sale.class));
                for (Sale c : sales) print(notes.of(c.getId())); // want DB-1
            }
        }
    """
    assert_marks({"src/main/java/Api.java": source}, classes=DATABASE_CLASSES)
