from tests.snippets import assert_marks

FILES = {}

FILES["composer.json"] = r"""{"require": {"laravel/framework": "^11"}, "autoload": {"psr-4": {"App\\": "app/"}}}
"""

FILES["routes/web.php"] = r"""<?php
use App\Models\Category;
use Illuminate\Http\Request;
Route::post('/dedupe', function (Request $request) {
    $kept = [];
    foreach ($request->emails as $email) {
        if (array_search($email, $kept) === false) { // want CX-1
            $kept[] = $email;
        }
    }
    return $kept;
});
"""

FILES["app/Models/Category.php"] = r"""<?php
namespace App\Models;
use Illuminate\Database\Eloquent\Model;
class Category extends Model
{
    public function parent() { return $this->belongsTo(self::class, 'parent_id'); }
    public function children() { return $this->hasMany(Category::class, 'parent_id'); }
    public function products() { return $this->hasMany(Product::class); }

    public function descendantIds(): array
    {
        $ids = [];
        foreach ($this->children as $child) {
            array_push($ids, $child->id, ...$child->descendantIds()); // want RC-2
        }
        return $ids;
    }

    public function getDepthAttribute(): int
    {
        $depth = 0;
        for ($node = $this->parent; $node && $depth < 10; $node = $node->parent) {
            $depth++;
        }
        return $depth;
    }
}
"""

FILES["app/Http/Requests/TagRequest.php"] = r"""<?php
namespace App\Http\Requests;
class TagRequest extends FormRequest
{
    public const MAX_TAGS = 25;
    public function rules(): array
    {
        return [
            'tags' => ['required', 'array', 'max:' . self::MAX_TAGS],
            'tags.*' => 'string|max:40',
            'ids' => 'array',
            'ids.*' => 'integer|max:10',
            'width' => 'required|integer|min:1',
            'step' => 'required|integer',
        ];
    }
}
"""

FILES["app/Http/Controllers/CategoryController.php"] = r"""<?php
namespace App\Http\Controllers;
use App\Http\Requests\TagRequest;
use App\Models\{Category, Product};
use Illuminate\Http\Request;
class CategoryController extends Controller
{
    public function update(Request $request, Category $category)
    {
        $category->update($request->only('name', 'parent_id'));
        $trail = [];
        $node = $category;
        while ($node->parent) { // want RC-2
            $node = $node->parent;
            $trail[] = $node->name;
        }
        return [$trail, $category->descendantIds()];
    }

    public function tag(TagRequest $request, Category $category)
    {
        ['tags' => $tags, 'ids' => $ids] = $request->validated();
        $tagged = $category->products->filter(fn ($product) => in_array($product->tag, $tags));
        $picked = Product::query()->get()->filter(function ($product) use ($ids) {
            return in_array($product->id, $ids); // want CX-1
        });
        $page = Product::latest()->paginate(15)->filter(fn ($product) => in_array($product->id, $ids));
        for ($at = 0; $at < 100; $at += $request->integer('width')) { echo $at; }
        $step = (int) $request->input('step');
        for ($at = 0; $at < 100; $at += $step) { echo $at; } // want RC-4
        return [$tagged, $picked, $page];
    }

    public function export(Request $request)
    {
        $rows = Product::with('category')->orderBy('id')->get()->toArray();
        $csv = '';
        $names = [];
        for ($i = 0; $i < count($rows); $i++) {
            $csv = $csv . $rows[$i]['name'];
            $names[] = $rows[$i]['name'];
        }
        $ids = $request->input('ids', []);
        foreach ($ids as $id) {
            $at = array_search($id, array_column($rows, 'id')); // want CX-4
        }
        $byId = array_column($rows, null, 'id');
        foreach ($ids as $id) {
            echo $byId[$id]['name'] ?? '', array_key_exists($id, $byId);
        }
        $seen = [];
        foreach ($rows as $row) {
            $seen[$row['id']] = $row['name'];
            echo in_array($row['sku'], array_keys($seen)); // want CX-4
        }
        $total = array_reduce($rows, fn ($carry, $row) => array_merge($carry, $row['tags']), []); // want CX-2
        return [$csv, $total, $this->variants($request->input('options'))]; // want CX-6
    }

    private function variants(array $options): array
    {
        $result = [[]];
        foreach ($options as $name => $values) {
            $next = [];
            foreach ($result as $partial) {
                foreach ($values as $value) {
                    $next[] = $partial + [$name => $value];
                }
            }
            $result = $next;
        }
        return array_slice($result, 0, 100);
    }
}
"""


def test_laravel_requests_and_eloquent():
    assert_marks(FILES)
