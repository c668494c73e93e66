from tests.snippets import assert_marks


def ktor(routes, rest="", **others):
    text = f"""package app
import io.ktor.server.routing.*
fun Application.module() {{
    routing {{
{routes}
    }}
}}
{rest}
"""
    return {"src/main/kotlin/App.kt": text, **others}


def test_plus_assign_copies_only_a_read_only_collection():
    assert_marks(
        ktor("""
        post("/names") {
            val names = call.receive<List<String>>()
            var copied = emptyList<String>()
            val grown = mutableListOf<String>()
            var shared = persistentListOf<String>()
            var text = ""
            names.forEach { name ->
                if (name.isBlank()) return@forEach
                copied += name // want CX-2
                grown += name
                shared = shared + name
                text = "$text,$name" // want CX-2
                if (!grown.contains(name.trim())) println(name) // want CX-1
                if (name.length in 1..names.size) println(name)
                if ("[a-z]+".toRegex().matches(name)) println(name) // want CX-4
            }
            val deque = ArrayDeque(names)
            while (deque.isNotEmpty()) deque.removeFirst()
            var rest = names
            while (rest.isNotEmpty()) {
                rest = rest.drop(1) // want CX-3
            }
        }""")
    )


def test_extensions_and_scope_functions_pass_sizes_on():
    helpers = """package app.util
fun List<Item>.withId(id: Long): Item? = firstOrNull { it.id == id } // want CX-1
fun List<Item>.repeated(): List<Item> = filter { item -> count { it.id == item.id } > 1 } // want CX-1
"""
    assert_marks(
        ktor(
            """
        post("/carts") {
            val cart = call.receive<Cart>()
            cart.wanted.map { cart.items.withId(it) }
            cart.items.repeated()
            cart.wanted?.let { ids ->
                cart.items.filter { it.id in ids } // want CX-1
                val known = ids.toSet()
                cart.items.filter { it.id in known }
            }
            cart.missing()
        }""",
            """
data class Item(val id: Long)
data class Cart(val items: List<Item>, val wanted: List<Long>, @field:Size(max = 10) val few: List<Long>) {
    fun missing() = items.filterNot { it.id in few } // want CX-1 refuted
}
class Holder(val inner: Resource) { fun close() = with(inner) { close() } }
""",
            **{"src/main/kotlin/util/Lists.kt": helpers},
        )
    )


def test_exposed_rows():
    assert_marks(
        ktor(
            """
        get("/report") {
            val users = allUsers().also { call.respond(it) }
            val orders = transaction { Orders.selectAll().map { it.toOrder() } }
            val latest = transaction { Orders.selectAll().limit(20).map { it.toOrder() } }
            val byUser = orders.groupBy { it.userId }
            for (user in users) {
                orders.filter { it.userId == user.id } // want CX-5
                latest.filter { it.userId == user.id } // want CX-5 refuted
                byUser[user.id].orEmpty().sumOf { it.total }
                Orders.select { Orders.userId eq user.id }
            }
        }""",
            """
suspend fun allUsers(): List<User> = newSuspendedTransaction(Dispatchers.IO) {
    Users.select { Users.active eq true }.map { User(it[Users.id]) }
}""",
        )
    )


def test_spring_and_recursion():
    controller = """package app
@RestController
class Plans(private val plans: PlanService) {
    @PostMapping("/plans")
    fun create(@RequestBody request: Request) = plans.check(request)
}
class Request(val links: Map<String, List<String>>, val start: String, val steps: Int)
class PlanService {
    fun check(request: Request) {
        fun visit(id: String) {
            request.links[id]?.forEach { visit(it) } // want RC-2
        }
        visit(request.start)
        ways(request.steps)
        down(request.steps)
        cached(request.steps)
        known(request.steps)
    }
    private val memo = HashMap<Int, Long>()
    private fun ways(n: Int): Long = when {
        n < 2 -> 1
        else -> ways(n - 1) + ways(n - 2) // want RC-3
    }
    private fun cached(n: Int): Long = memo.getOrPut(n) { if (n < 2) 1 else cached(n - 1) + cached(n - 2) }
    private fun known(n: Int): Long {
        memo[n]?.let { return it }
        return (if (n < 2) 1 else known(n - 1) + known(n - 2)).also { memo[n] = it }
    }
    private tailrec fun down(n: Int): Int = if (n <= 0) 0 else down(n - 1)
}
"""
    assert_marks({"src/main/kotlin/Plans.kt": controller})


def test_a_store_that_requests_fill_for_a_worker():
    assert_marks(
        ktor(
            """
        val inbox = Inbox()
        post("/mail") { inbox.add(call.receive<Mail>()) }
        post("/draft") {
            val draft = Inbox()
            draft.note(call.receive<Mail>())
            draft.noted()
        }
        launch { while (true) { inbox.drain() } }""",
            """
class Inbox {
    private val mails = mutableListOf<Mail>()
    private val notes = mutableListOf<Mail>()
    fun add(mail: Mail) { mails.add(mail) }
    fun note(mail: Mail) { notes.add(mail) }
    fun noted() = notes.filter { it in notes }
    fun drain() {
        while (mails.isNotEmpty()) mails.removeAt(0) // want CX-3 unconfirmed
    }
}""",
        )
    )


def test_code_that_the_grammar_misreads_is_still_scanned():
    controller = """package app

@RestController
@RequestMapping(
    "/v2/tags",
)
class Tags(private val pages: TagRepository) {
    class Few { val names: List<String> = listOf("a") }
    @PostMapping
    fun unique(@RequestBody names: List<String>, pageable: Pageable) {
        val page = pages.findAll(pageable).toList()
        val words = Regex("a+").findAll(names[0]).toList()
        names.filter { it in page || it in words }
        names.filter { !names.contains(it.trim()) } // want CX-1
    }
}

@Suppress("unused")
fun last() = 1
"""
    report = assert_marks({"src/main/kotlin/Tags.kt": controller})
    assert not report.unread


def test_walks_by_sequence_and_by_when():
    assert_marks(
        ktor("""
        post("/graph") {
            val parents = call.receive<Map<String, String>>()
            generateSequence("a") { parents[it] }.toList() // want RC-2
            generateSequence("a") { parents[it] }.take(10).toList()
            val seen = mutableSetOf<String>()
            var at = "a"
            while (true) {
                when (at) {
                    in seen -> break
                    else -> seen += at
                }
                at = parents[at] ?: break
            }
        }""")
    )


def test_a_member_extension_reads_its_classs_field():
    assert_marks(
        ktor(
            """
        post("/report") { Report(call.receive<Shift>()).available() }""",
            """
class Shift(val vehicles: List<Vehicle>, val grounded: List<String>)
class Vehicle(val plate: String)
class Report(private val shift: Shift) {
    private fun Vehicle.isGrounded() = plate in shift.grounded // want CX-1
    fun available() = shift.vehicles.filterNot { it.isGrounded() }
}""",
        )
    )


def test_a_modifier_as_a_name_a_lazy_sequence_and_a_reference_in_let():
    report = assert_marks(
        ktor("""
        post("/pairs") {
            val names = call.receive<List<String>>()
            val open = names.toMutableList()
            while (open.isNotEmpty()) {
                println(open.size)
                open.removeAt(0) // want CX-3
            }
            names.asSequence().flatMap { a -> names.asSequence().map { a to it } }.take(9).toList()
            val next = call.receive<Map<String, String>>()
            var at = names.firstOrNull()
            while (at != null) { // want RC-2
                at = at?.let(next::get)
            }
        }
        """)
    )
    assert not report.unread


def test_a_bare_name_may_belong_to_the_receiver_of_a_scope_function():
    assert_marks(
        ktor("""
        get("/four") { with(mutableListOf<String>()) { while (size < 4) { this += "a" } } }
    """)
    )


def test_a_list_that_is_made_by_map_to():
    assert_marks(
        ktor("""
        post("/names") {
            val sizes = call.receive<List<String>>().mapTo(ArrayList()) { it.length }
            while (sizes.isNotEmpty()) println(sizes.removeFirst()) // want CX-3
        }
    """)
    )


def test_a_route_is_named_by_the_path_among_its_options():
    source = """
        @RestController
        @RequestMapping("api/lists", produces = ["application/json"])
        class Lists {
            @PostMapping(value = ["{id}/books"], produces = ["text/plain"])
            fun books(@RequestBody ids: List<Long>) = ids.filter { ids.indexOf(it) > 0 } // want CX-1
        }
    """
    assert assert_marks({"src/main/kotlin/Lists.kt": source}).shown[0].entry.startswith("`POST /api/lists/{id}/books`")
