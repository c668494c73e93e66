from tests.snippets import assert_marks

FILES = {}

FILES["composer.json"] = r"""{"require": {"slim/slim": "^4"}, "autoload": {"psr-4": {"Desk\\": "src/"}}}
"""

FILES["public/index.php"] = r"""<?php
use Desk\Tickets;
$app->post('/merge', function ($request, $response) use ($pdo) {
    $body = $request->getParsedBody();
    $links = $body['links'];
    $walk = function (string $id) use (&$walk, $links): array {
        $found = [$id];
        foreach ($links[$id] ?? [] as $next) {
            $found[] = $walk($next); // want RC-2
        }
        return $found;
    };
    $tickets = new Tickets($pdo);
    $tickets->sweep();
    return [$walk($body['start']), $tickets->assign($body['agents']), $tickets->median()];
});
"""

FILES["src/Tickets.php"] = r"""<?php
namespace Desk;

final class Tickets
{
    /** @var array<int, array> */
    private array $open;

    public function __construct(private \PDO $pdo)
    {
        $this->open = $pdo->query('SELECT * FROM tickets')->fetchAll();
    }

    public function assign(array $agents): array
    {
        $out = [];
        $count = count($this->open);
        foreach ($agents as $agent) {
            for ($i = 0; $i < $count; $i++) { // want CX-5
                if ($this->open[$i]['agent_id'] !== $agent['id']) {
                    continue;
                }
                $out[$agent['id']][] = $this->open[$i];
            }
        }
        return $out;
    }

    public function median(): array
    {
        $statement = $this->pdo->prepare('SELECT id, age FROM tickets LIMIT 30');
        $statement->execute();
        $few = $statement->fetchAll();
        $ages = array_column($this->open, 'age');
        $out = [];
        foreach ($this->open as $ticket) {
            $sorted = $ages;
            sort($sorted); // want CX-4
            $out[] = $ticket['age'] > $sorted[intdiv(count($sorted), 2)] && in_array($ticket, $few);
        }
        $rest = $this->open;
        while (count($rest) > 0) {
            $out[] = array_splice($rest, 0, 1); // want CX-3
        }
        $ids = [];
        $all = $this->pdo->query('SELECT id FROM replies');
        while ($row = $all->fetch()) {
            if (!in_array($row['id'], $ids)) { // want CX-1
                $ids[] = $row['id'];
            }
        }
        return $out;
    }

    public function sweep(): void
    {
        $since = 0;
        $statement = $this->pdo->prepare('SELECT * FROM tickets WHERE updated >= :since ORDER BY updated LIMIT 100');
        do { // want RC-4
            $statement->execute(['since' => $since]);
            $rows = $statement->fetchAll();
            foreach ($rows as $row) {
                $since = $row['updated'];
            }
        } while ($rows !== []);
    }
}
"""


def test_slim_and_pdo():
    assert_marks(FILES)
