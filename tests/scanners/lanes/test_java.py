from tests.snippets import assert_marks

ROOT = "src/main/java/com/shop/"


def project(**classes):
    return {f"{ROOT}{name}.java": f"package com.shop; import java.util.*;{text}" for name, text in classes.items()}


def test_beans_with_written_and_generated_getters():
    assert_marks(
        project(
            Order="""
            @Data public class Order {
                private List<Line> lines;
                private List<String> banned;
                private Set<String> known;
                @Size(max = 20) private List<String> codes = new ArrayList<>();
                public List<String> getCodes() { return codes; }
                public void setCodes(List<String> codes) { this.codes = codes; }
            }""",
            Line="@Data public class Line { private String sku; }",
            Orders="""
            @Path("/orders") public class Orders {
                @POST public Response create(@Valid Order order, @Context UriInfo uri) {
                    for (Line line : order.getLines()) {
                        if (order.getBanned().contains(line.getSku())) reject(line); // want CX-1
                        if (order.getKnown().contains(line.getSku())) reject(line);
                        if (order.getCodes().contains(line.getSku())) reject(line); // want CX-1 refuted
                    }
                    order.getLines().stream().map(Line::getSku)
                        .filter(order.getBanned()::contains).count(); // want CX-1
                    return null;
                }
            }""",
        )
    )


def test_repositories_and_collectors():
    assert_marks(
        project(
            Users="""
            public interface Users extends JpaRepository<User, Long> {
                List<User> findByActiveTrue();
                List<User> findTop10ByOrderByScoreDesc();
                Page<User> findByName(String name, Pageable page);
            }""",
            User="@Entity public class User { @Id Long id; public Long getId() { return id; } }",
            Reports="public interface Reports { void nightly(); }",
            Jobs="""
            @Component public class Jobs {
                private final Reports reports;
                @Scheduled(fixedDelay = 1000) void run() { reports.nightly(); }
            }""",
            NightlyReports="""
            @Service public class NightlyReports implements Reports {
                private final Users users;
                private final OrderRepository orderRepository;
                public void nightly() {
                    var orders = orderRepository.findAll();
                    List<Long> ids = users.findByActiveTrue().stream().map(User::getId).collect(Collectors.toList());
                    Collection<Long> hashed = ids.stream().collect(Collectors.toSet());
                    var best = users.findTop10ByOrderByScoreDesc();
                    var page = users.findByName("a", PageRequest.of(0, 20)).getContent();
                    for (var order : orders) {
                        if (ids.contains(order.getUserId())) send(order); // want CX-1
                        if (hashed.contains(order.getUserId())) send(order);
                        if (best.contains(order.getUser()) || page.contains(order.getUser())) send(order);
                        Optional.of(ids).map(each -> each.size() == order.getCount());
                    }
                    users.findByActiveTrue().forEach(user -> send(orders.stream() // want CX-5
                        .filter(order -> Objects.equals(order.getUserId(), user.getId())).toList()));
                    ids.removeAll(orders.stream().map(Order::getUserId).toList()); // want CX-1
                    ids.removeAll(hashed);
                }
            }""",
        )
    )


def test_containers_cost_what_their_class_makes_them():
    assert_marks(
        project(
            Listener="""
            public class Listener {
                private String log = "";
                @KafkaListener(topics = "events") public void on(List<String> events) {
                    List<String> linked = new LinkedList<>(events);
                    while (!linked.isEmpty()) linked.remove(0);
                    Deque<String> deque = new ArrayDeque<>(events);
                    while (!deque.isEmpty()) deque.removeFirst();
                    List<String> stack = new ArrayList<>(events);
                    while (!stack.isEmpty()) stack.remove(stack.size() - 1);
                    List<String> reversed = new ArrayList<>();
                    List<String> snapshot = new ArrayList<>();
                    String text = "";
                    int total = 0;
                    for (String event : events) {
                        reversed.add(0, event); // want CX-3
                        text = text.concat(event); // want CX-2
                        log += event; // want CX-2
                        total += event.length();
                        Pattern.compile("a+").matcher(event); // want CX-4
                        Pattern.compile(event);
                        snapshot = Stream.concat(snapshot.stream(), Stream.of(event)).toList(); // want CX-2
                    }
                    events.stream().reduce("", (all, event) -> all + event); // want CX-2
                }
            }"""
        )
    )


def test_an_entity_whose_parent_a_request_sets():
    assert_marks(
        project(
            Category="""
            @Entity @Getter @Setter public class Category {
                @ManyToOne private Category parent;
                private String name;
                public String path() {
                    return parent == null ? name : parent.path() + "/" + name; // want RC-2
                }
            }""",
            Categories="""
            @RestController public class Categories {
                private CategoryRepository repository;
                @PutMapping("/move") public String move(@RequestParam long id, @RequestParam long to) {
                    Category category = repository.findById(id).orElseThrow();
                    category.setParent(repository.findById(to).orElseThrow());
                    for (Category at = category; at != null; at = at.getParent()) log(at); // want RC-2
                    Set<Category> seen = new HashSet<>();
                    for (Category at = category; at != null && seen.add(at); at = at.getParent()) log(at);
                    return category.path();
                }
            }""",
        )
    )


def test_overloads_and_namesakes_are_no_recursion():
    report = assert_marks(
        project(
            Printer="""
            public class Printer extends Writer {
                private final Printer2 inner;
                public void print(Path path) { print(path.toFile()); }
                public void print(File file) { inner.print(file); }
                public void write(String text) { write(text, 0, text.length()); }
                public List<String> names(File file) { List<String> list = list(file); return list; }
                private List<String> list(File file) { return List.of(); }
            }"""
        ),
        assume_reachable=True,
    )
    assert not report.rows


def test_an_inclusive_cursor_in_a_derived_query():
    assert_marks(
        project(
            Sync="""
            @Component public class Sync {
                private EventRepository eventRepository;
                @Scheduled(cron = "0 * * * * *") void inclusive() {
                    Instant since = Instant.EPOCH;
                    while (true) { // want RC-4
                        List<Event> page = eventRepository.findTop100ByAtGreaterThanEqualOrderByAt(since);
                        if (page.isEmpty()) break;
                        since = page.get(page.size() - 1).getAt();
                    }
                }
                @Scheduled(cron = "0 * * * * *") void strict() {
                    long last = 0;
                    while (true) {
                        List<Event> page = eventRepository.findTop100ByIdGreaterThanOrderById(last);
                        if (page.isEmpty()) break;
                        last = page.get(page.size() - 1).getId();
                    }
                }
            }"""
        )
    )


def test_hidden_costs_in_the_library():
    assert_marks(
        project(
            Api="""
            @RestController public class Api {
                @PostMapping("/a") void a(@RequestBody List<String> names) {
                    LinkedList<String> linked = new LinkedList<>(names);
                    StringBuilder text = new StringBuilder();
                    for (int i = 0; i < names.size(); i++) {
                        use(linked.get(i)); // want CX-1
                        use(names.get(i).matches("[a-z]+")); // want CX-4
                        text.insert(0, names.get(i)); // want CX-3
                    }
                }
            }"""
        )
    )


def test_a_walk_down_a_derived_query():
    assert_marks(
        project(
            Nodes="interface Nodes extends CrudRepository<Node, Long> { List<Node> findByParentId(long parentId); }",
            Api="""
            @RestController public class Api {
                private Nodes nodes;
                @PutMapping("/move") void move(@RequestParam long id, @RequestParam long to) {
                    nodes.findById(id).get().setParentId(to);
                }
                @GetMapping("/below") void below(@RequestParam long id) {
                    for (Node child : nodes.findByParentId(id)) below(child.getId()); // want RC-2
                }
            }""",
        )
    )


def test_concatenating_by_reference_and_sorting_before_a_limit():
    source = """
        @RestController
        class Words {
            @PostMapping("/words")
            Object words(@RequestBody Set<String> words) {
                String all = words.stream().reduce("", String::concat); // want CX-2
                Sets.powerSet(words).stream().limit(9).toList();
                return Sets.powerSet(words).stream().sorted(BY_SIZE).limit(9).toList(); // want CX-6
            }
        }
    """
    assert_marks({"src/main/java/Words.java": source})


def test_a_comparator_that_searches_a_test_of_values_and_a_filter_in_place():
    source = """
        @RestController
        class Orders {
            @PostMapping("/orders")
            void sort(@RequestBody List<Long> ids) {
                List<Order> orders = orderRepository.findAll();
                orders.sort(Comparator.comparing(order -> ids.indexOf(order.getId()))); // want CX-1
                Map<Long, String> names = new HashMap<>();
                for (Order order : orders) {
                    if (!names.containsValue(order.getName())) names.put(order.getId(), order.getName()); // want CX-1
                }
                while (!ids.isEmpty()) ids.removeIf(id -> id.equals(ids.get(0))); // want CX-1
            }
        }
    """
    assert not assert_marks({"src/main/java/Orders.java": source}).unread


def test_a_jax_rs_route_has_its_path_beside_its_verb():
    source = """
        @Path("reports")
        public class Reports {
            @Path("events")
            @POST
            public void events(List<Long> ids) { for (Long id : ids) ids.indexOf(id); } // want CX-1
        }
    """
    assert assert_marks({"src/main/java/Reports.java": source}).shown[0].entry.startswith("`POST /reports/events`")
