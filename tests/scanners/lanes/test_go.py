from tests.snippets import assert_marks

MODULE = {"go.mod": "module example.com/shop\n"}


def gin_app(handlers, **others):
    head = """package main
        import ("github.com/gin-gonic/gin"; "example.com/shop/store"; "slices"; "sort"; "strings"; "errors"; "fmt")
        func main() { r := gin.Default(); r.Run() }
    """
    return {**MODULE, "main.go": head + handlers, **others}


def test_gin_binding_tags_cap_a_list():
    assert_marks(
        gin_app("""
        type Request struct {
            IDs    []int64  `json:"ids" binding:"required"`
            Tags   []string `json:"tags" binding:"max=20,dive,max=5000"`
            Labels []string `json:"labels" binding:"dive,max=20"`
            Items  []Item
        }
        type Item struct { ID int64; Tag string }
        func pick(c *gin.Context) {
            var req Request
            if err := c.ShouldBindJSON(&req); err != nil { return }
            for _, item := range req.Items {
                if slices.Contains(req.IDs, item.ID) { c.Status(200) } // want CX-1
                if slices.Contains(req.Tags, item.Tag) { c.Status(200) } // want CX-1 refuted
                if slices.Contains(req.Labels, item.Tag) { c.Status(200) } // want CX-1
            }
        }
        func inline(c *gin.Context) {
            var body struct {
                Names []string
                Few   []string `binding:"max=10"`
            }
            if c.BindJSON(&body) != nil { return }
            var unique []string
            for _, name := range body.Names {
                if slices.Contains(body.Few, name) { continue } // want CX-1 refuted
                if !slices.Contains(unique, name) { unique = append(unique, name) } // want CX-1
            }
        }
        """)
    )


def test_a_validating_function_caps_its_argument():
    assert_marks(
        gin_app("""
        type Request struct { A, B []string }
        func (r *Request) Validate() error {
            if len(r.B) > 30 { return errors.New("too many") }
            return nil
        }
        func handle(c *gin.Context) {
            req := new(Request)
            if err := c.Bind(req); err != nil { return }
            if err := req.Validate(); err != nil { return }
            for _, a := range req.A {
                if slices.Contains(req.B, a) { c.Status(200) } // want CX-1 refuted
            }
        }
        """)
    )


def test_rows_reach_a_service_through_packages_and_interfaces():
    store = """package store
        import ("gorm.io/gorm"; "database/sql")
        type Order struct { gorm.Model; UserID uint }
        type User struct { ID uint }
        type Source interface {
            Orders() ([]Order, error)
            Recent() ([]Order, error)
            Users() ([]User, error)
        }
        type Store struct { db *gorm.DB; raw *sql.DB }
        func (s *Store) Orders() ([]Order, error) {
            var orders []Order
            err := s.db.Where("open = ?", true).Find(&orders).Error
            return orders, err
        }
        func (s *Store) Recent() (orders []Order, err error) {
            err = s.db.Order("id desc").Limit(20).Find(&orders).Error
            return
        }
        func (s *Store) Users() ([]User, error) {
            rows, err := s.raw.QueryContext(ctx, "SELECT id FROM users")
            if err != nil { return nil, err }
            users := make([]User, 0)
            for rows.Next() {
                var u User
                rows.Scan(&u.ID)
                users = append(users, u)
            }
            return users, nil
        }
    """
    handlers = """
        type API struct { source store.Source }
        func (a *API) report(c *gin.Context) {
            orders, _ := a.source.Orders()
            recent, _ := a.source.Recent()
            users, err := a.source.Users()
            if err != nil { return }
            for i := range users {
                for j := 0; j < len(orders); j++ { // want CX-5
                    if orders[j].UserID == users[i].ID { c.Status(200) }
                }
                for _, order := range recent { // want CX-5 refuted
                    if order.UserID == users[i].ID { c.Status(200) }
                }
            }
            for i := range users {
                if slices.ContainsFunc(orders, func(o store.Order) bool { return o.UserID == i }) { // want CX-1
                    c.Status(200)
                }
            }
        }
    """
    assert_marks(gin_app(handlers, **{"store/store.go": store}))


def test_slices_and_strings_cost_what_the_runtime_makes_them():
    assert_marks(
        gin_app("""
        type Names []string
        func (n Names) Has(name string) bool {
            for _, each := range n { // want CX-5
                if each == name { return true }
            }
            return false
        }
        type Request struct { Lines []string; Known Names; Rates []int }
        func handle(c *gin.Context) {
            var req Request
            c.ShouldBindJSON(&req)
            var all, front []string
            var text strings.Builder
            var out string
            seen := map[string]struct{}{}
            for _, line := range req.Lines {
                if _, ok := seen[line]; ok || req.Known.Has(line) { continue }
                seen[line] = struct{}{}
                all = append(all, strings.Fields(line)...)
                text.WriteString(line)
                out = fmt.Sprintf("%s,%s", out, line) // want CX-2
                front = slices.Insert(front, 0, line) // want CX-3
                sort.Ints(req.Rates) // want CX-4
            }
            queue := req.Lines
            for len(queue) > 0 { queue = queue[1:] }
            pending := req.Lines
            for len(pending) > 0 {
                pending = append(pending[:0], pending[1:]...) // want CX-3
            }
        }
        """)
    )


def test_grpc_requests_are_read_through_generated_getters():
    server = """package main
        import (pb "example.com/shop/gen"; "context"; "slices"; "google.golang.org/grpc")
        func main() { grpc.NewServer() }
        type server struct{ pb.UnimplementedShopServer }
        func (s *server) Match(ctx context.Context, in *pb.MatchRequest) (*pb.MatchReply, error) {
            for _, id := range in.GetWanted() {
                if slices.Contains(in.GetOffered(), id) { s.note(id) } // want CX-1
            }
            return nil, nil
        }
    """
    assert_marks({**MODULE, "main.go": server})


def test_walks():
    assert_marks(
        gin_app("""
        type Node struct { Children []*Node }
        type Request struct { Links map[string][]string; Start string; Root *Node }
        func handle(c *gin.Context) {
            var req Request
            c.ShouldBindJSON(&req)
            count(req.Root)
            limited(req.Root, 0)
            var visit func(id string)
            visit = func(id string) {
                for _, next := range req.Links[id] { visit(next) } // want RC-2
            }
            visit(req.Start)
            seen := map[string]bool{}
            var once func(id string, depth int)
            once = func(id string, depth int) {
                if seen[id] || depth > 50 { return }
                seen[id] = true
                for _, next := range req.Links[id] { once(next, depth+1) }
            }
            once(req.Start, 0)
            queue := []string{req.Start}
            for len(queue) > 0 { // want RC-2
                id := queue[0]
                queue = append(queue[1:], req.Links[id]...)
            }
        }
        func count(node *Node) (total int) {
            for _, child := range node.Children { total += count(child) } // want RC-1 hardening
            return total + 1
        }
        func limited(node *Node, depth int) error {
            if depth > 32 { return errors.New("too deep") }
            for _, child := range node.Children {
                if err := limited(child, depth+1); err != nil { return err }
            }
            return nil
        }
        """)
    )


def test_a_stored_parent_can_form_a_cycle():
    assert_marks(
        gin_app("""
        type Folder struct { ID uint; ParentID *uint }
        type API struct { db *gorm.DB }
        func (a *API) move(c *gin.Context) {
            var body Folder
            c.ShouldBindJSON(&body)
            a.db.Model(&Folder{}).Where("id = ?", body.ID).Update("parent_id", body.ParentID)
        }
        func (a *API) crumbs(c *gin.Context) {
            var folder Folder
            a.db.First(&folder, c.Param("id"))
            for folder.ParentID != nil { // want RC-2
                var parent Folder
                a.db.First(&parent, *folder.ParentID)
                folder = parent
            }
        }
        """)
    )


def test_loops_that_stall_and_loops_that_wait():
    assert_marks(
        gin_app("""
        type Range struct { From, To time.Time; Minutes int; Text string }
        func slots(c *gin.Context) {
            var r Range
            c.ShouldBindJSON(&r)
            for at := r.From; at.Before(r.To); at = at.Add(time.Duration(r.Minutes) * time.Minute) { // want RC-4
                c.Status(200)
            }
            for i := 0; i < len(r.Text); { // want RC-4
                if r.Text[i] == '#' { continue }
                i++
            }
        }
        func serve(jobs chan int, done chan bool) {
            running := true
            for running {
                select {
                case <-jobs:
                case <-done: running = false
                }
            }
        }
        """)
    )


def test_tests_and_generated_files_are_left_out():
    loop = "\nfunc f(w http.ResponseWriter, r *http.Request) { s := ``; for k := range r.Form { s += k } }"
    files = {
        "a_test.go": f"package main{loop}",
        "api.pb.go": f"package main{loop}",
        "models.go": f"// Code generated by sqlc. DO NOT EDIT.\npackage main{loop}",
        "a.go": f"package main{loop} // want CX-2",
    }
    assert_marks(files)


def test_a_body_read_by_the_projects_own_helper():
    assert_marks(
        gin_app("""
        type Request struct { Names []string; Rates []int }
        func readJSON(r *http.Request, into any) error { return json.NewDecoder(r.Body).Decode(into) }
        func handle(w http.ResponseWriter, r *http.Request) {
            var req Request
            if err := readJSON(r, &req); err != nil { return }
            all := map[string]bool{}
            for _, name := range req.Names {
                next := maps.Clone(all) // want CX-2
                next[name] = true
                all = next
                regexp.MatchString("^a+$", name) // want CX-4
                rates := slices.Clone(req.Rates)
                sort.Ints(rates) // want CX-4
            }
        }
        """)
    )


def test_a_retry_by_recursion_has_no_limit():
    lock = """package lock
        func acquire(path string) bool {
            if create(path) != nil {
                os.Remove(path)
                return acquire(path) // want RC-1 unconfirmed
            }
            return true
        }
    """
    assert_marks({"lock.go": lock}, assume_reachable=True)


def test_a_helper_that_builds_and_sorts_the_same_list():
    assert_marks(
        gin_app("""
        func median(items []Item) int {
            ages := make([]int, len(items))
            for i, item := range items { ages[i] = item.Age }
            sort.Ints(ages) // want CX-4
            return ages[len(ages)/2]
        }
        func handle(c *gin.Context) {
            var items []Item
            c.BindJSON(&items)
            for _, item := range items { c.Set("late", item.Age > median(items)) }
        }
        func mentions(root *Node) {
            seen := map[string]bool{}
            var walk func(node *Node)
            walk = func(node *Node) {
                if !seen[node.Name] { seen[node.Name] = true; note(node) }
                for _, child := range node.Children { walk(child) } // want RC-1 hardening
            }
            walk(root)
        }
        """)
    )


def test_a_query_built_in_a_loop_is_no_cursor_and_a_filter_names_its_link():
    source = """package api

func Search(c *gin.Context) {
	session := db.Where("ends >= ?", time.Now())
	words := strings.Fields(c.Query("q"))
	for i := 0; i < len(words); i++ {
		word := "%" + words[i] + "%"
		session = session.Where("cause like ?", word)
	}
	var groups []Group
	db.Find(&groups)
	count(groups, c.Query("name"))
}

func count(groups []Group, parent string) {
	for _, group := range groups {
		if group.Within == parent {
			count(groups, group.Name) // want RC-2 unconfirmed
		}
	}
}
"""
    report = assert_marks({"api/search.go": source}, classes=frozenset({"RC-2", "RC-4"}))
    assert "`Within`" in report.shown[0].reason


def test_appending_to_an_entry_that_was_read_first_copies_nothing():
    source = """package api

func Group(c *gin.Context) {
	var orders []Order
	db.Find(&orders)
	byStatus := map[string][]Order{}
	for _, order := range orders {
		earlier, _ := byStatus[order.Status]
		byStatus[order.Status] = append(earlier, order)
	}
}
"""
    assert not assert_marks({"api/group.go": source}).shown
