from tests.snippets import assert_marks

FILES = {}

FILES["composer.json"] = r"""{"require": {"symfony/framework-bundle": "^7"}, "autoload": {"psr-4": {"App\\": "src/"}}}
"""

FILES["src/Entity/Team.php"] = r"""<?php
namespace App\Entity;

use Doctrine\Common\Collections\Collection;
use Doctrine\ORM\Mapping as ORM;

#[ORM\Entity]
class Team
{
    #[ORM\ManyToOne(targetEntity: self::class)]
    private ?Team $parent = null;

    /** @var Collection<int, Player> */
    #[ORM\OneToMany(targetEntity: Player::class, mappedBy: 'team')]
    private Collection $players;

    public function getParent(): ?Team { return $this->parent; }
    public function setParent(?Team $parent): void { $this->parent = $parent; }
    public function getPlayers(): Collection { return $this->players; }

    public function path(): string
    {
        return $this->parent ? $this->parent->path() . '/x' : ''; // want RC-2
    }
}
"""

FILES["src/Dto/Invite.php"] = r"""<?php
namespace App\Dto;

use Symfony\Component\Validator\Constraints as Assert;

final class Invite
{
    public function __construct(
        #[Assert\Count(max: 30)] public readonly array $roles,
        public readonly array $emails,
    ) {}
}
"""

FILES["src/Controller/TeamController.php"] = r"""<?php
namespace App\Controller;

use App\Dto\Invite;
use App\Entity\Team;
use App\Repository\PlayerRepository;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpKernel\Attribute\MapRequestPayload;
use Symfony\Component\Routing\Attribute\Route;

class TeamController extends AbstractController
{
    private const STATES = ['new', 'active'];

    public function __construct(private PlayerRepository $players) {}

    #[Route('/teams/{id}/move', methods: ['POST'])]
    public function move(Team $team, Team $target): array
    {
        $team->setParent($target);
        $names = [];
        for ($at = $team; $at !== null; $at = $at->getParent()) { // want RC-2
            $names[] = $at;
        }
        $seen = [];
        while ($team && !isset($seen[spl_object_id($team)])) {
            $seen[spl_object_id($team)] = true;
            $team = $team->getParent();
        }
        return [$names, $target->path()];
    }

    #[Route('/invite', methods: ['POST'])]
    public function invite(#[MapRequestPayload] Invite $invite): array
    {
        $found = [];
        foreach ($this->players->findAll() as $player) {
            if (in_array($player->role, $invite->roles) && in_array($player->state, self::STATES)) {
                $found[] = \in_array($player->email, $invite->emails, true); // want CX-1
            }
        }
        return $found;
    }

    #[Route('/import', methods: ['POST'])]
    public function import(Request $request): array
    {
        $rows = json_decode($request->getContent(), true)['rows'];
        $players = $this->players->findActive();
        $latest = $this->players->findBy([], ['id' => 'DESC'], 20);
        $out = $log = $byId = $chunks = [];
        foreach ($rows as $row) {
            $mine = array_filter($players, fn ($player) => $player->getId() === $row['id']); // want CX-5
            $recent = array_filter($latest, fn ($player) => $player->getId() === $row['id']);
            $out = [...$out, $mine]; // want CX-2
            $byId += [$row['id'] => $recent];
            $chunks[] = $row['tags'];
            array_unshift($log, $row['id']); // want CX-3
        }
        return [$out, $log, $byId, array_merge(...$chunks)];
    }

    #[Route('/rank')]
    public function rank(Team $team): array
    {
        $all = $this->players->findAll();
        $ranks = [];
        foreach ($team->getPlayers() as $player) {
            usort($all, fn ($a, $b) => $a->score <=> $b->score); // want CX-4
            $ranks[] = count($all);
        }
        return $ranks;
    }

    #[Route('/steps')]
    public function steps(Request $request): array
    {
        $step = $request->query->getInt('step');
        $marks = [];
        for ($at = 0; $at < 100; $at += $step) { // want RC-4
            $marks[] = $at;
        }
        $queue = new \SplQueue();
        foreach ($this->players->findAll() as $player) {
            $queue->enqueue($player);
        }
        while (!$queue->isEmpty()) {
            $marks[] = $queue->shift();
        }
        return $marks;
    }
}
"""

FILES["src/Repository/PlayerRepository.php"] = r"""<?php
namespace App\Repository;

class PlayerRepository extends ServiceEntityRepository
{
    public function findActive(): array
    {
        return $this->createQueryBuilder('p')->where('p.active = 1')->getQuery()->getResult();
    }
}
"""

FILES["app/Jobs/Reconcile.php"] = r"""<?php
namespace App\Jobs;

use App\Models\Order;
use App\Models\Payment;
use Illuminate\Contracts\Queue\ShouldQueue;

class Reconcile implements ShouldQueue
{
    public function handle(): void
    {
        $payments = Payment::where('settled', true)->get();
        $refunds = Refund::all();
        $byOrder = $payments->keyBy('order_id');
        $refunded = Payment::query()->pluck('order_id');
        $all = collect();
        foreach (Order::all() as $order) {
            $payment = $payments->firstWhere('order_id', $order->id); // want CX-1
            $parts = $refunds->where('order_id', $order->id); // want CX-5
            $again = Payment::where('order_id', $order->id)->first();
            $order->paid = $byOrder->has($order->id) || $byOrder->get($order->id);
            $order->refunded = $refunded->contains($order->id); // want CX-1
            $all = $all->merge($parts); // want CX-2
        }
        Order::chunk(100, function ($orders) {
            $ids = $orders->pluck('id')->all();
            foreach ($orders as $order) {
                $order->twin = in_array($order->twin_id, $ids);
            }
        });
    }
}
"""


def test_symfony_doctrine_and_laravel_collections():
    assert_marks(FILES)
