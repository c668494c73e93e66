"""Whole paths and logins, one small application per framework."""

import pytest

from scanners.cost.facts import Project
from scanners.lanes.serving import Access
from tests.scanners.usage.projects import routes_of
from tests.snippets import snapshot_of


def test_django_through_includes_and_viewsets():
    files = {
        "site/settings.py": """
            ROOT_URLCONF = "site.urls"
            MIDDLEWARE = ["django.contrib.auth.middleware.AuthenticationMiddleware"]
            REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"]}
        """,
        "site/urls.py": "from django.urls import include, path\nurlpatterns = [path('desk/', include('desk.urls'))]",
        "desk/urls.py": """
            from django.contrib.auth.decorators import login_required
            from django.urls import include, path, re_path
            from rest_framework import routers
            from . import views

            router = routers.DefaultRouter()
            router.register("loans", views.Loans)
            urlpatterns = [
                path("hours/", views.hours),
                re_path(r"^shelf/(?P<code>\\w+)/$", login_required(views.Shelf.as_view())),
                path("api/", include(router.urls)),
            ]
        """,
        "desk/views.py": """
            from django.views import View
            from rest_framework import permissions, viewsets
            from rest_framework.decorators import action

            def hours(asked): return 1

            class Shelf(View):
                def get(self, request, code): return 1

            class Loans(viewsets.ModelViewSet):
                def list(self, request): return 1

                @action(detail=True, methods=["post"], permission_classes=[permissions.IsAdminUser])
                def waive(self, request, pk): return 1
        """,
    }
    assert routes_of(files) == [
        "`/desk/hours` (no login seen)",
        "`GET /desk/api/loans` (authenticated)",
        "`GET /desk/shelf/<code>` (authenticated)",
        "`POST /desk/api/loans/{pk}/waive` (admin)",
    ]


def test_fastapi_dependencies_are_read_not_named():
    files = {
        "app/gate.py": """
            from typing import Annotated
            from fastapi import Depends, HTTPException

            def visitor(request):
                if not request.cookies.get("id"):
                    raise HTTPException(401)

            def keeper(who=Depends(visitor)):
                if not who.is_superuser:
                    raise HTTPException(404)

            def clock(): return 1

            Visitor = Annotated[object, Depends(visitor)]
        """,
        "app/main.py": """
            from fastapi import APIRouter, Depends, FastAPI
            from .gate import Visitor, clock, keeper

            app, loans, desk = FastAPI(), None, None
            loans_api = APIRouter(prefix="/loans")
            desk_api = APIRouter(dependencies=[Depends(keeper)])

            @loans_api.get("/mine")
            def mine(who: Visitor): return 1

            @loans_api.get("/due")
            def due(now=Depends(clock)): return 1

            @desk_api.post("/purge")
            def purge(): return 1

            api = FastAPI()
            api.include_router(loans_api, prefix="/v1")
            api.include_router(desk_api, prefix="/desk")
        """,
    }
    assert routes_of(files) == [
        "`GET /v1/loans/due` (no login seen)",
        "`GET /v1/loans/mine` (authenticated)",
        "`POST /desk/purge` (admin)",
    ]


def test_flask_hooks_and_resources_on_a_blueprint():
    source = """
        from flask import Blueprint, Flask, abort, session
        from flask_restx import Api, Namespace, Resource

        app = Flask(__name__)
        blueprint = Blueprint("api", __name__, url_prefix="/api")
        api = Api(blueprint)
        books = Namespace("books")
        api.add_namespace(books, "/books")
        app.register_blueprint(blueprint)

        @blueprint.before_request
        def first():
            if "id" not in session:
                abort(401)

        @books.route("/<isbn>")
        class Book(Resource):
            def delete(self, isbn): return 1
    """
    assert routes_of({"app.py": source}) == ["`DELETE /api/books/<isbn>` (authenticated)"]


def test_express_middleware_counts_from_where_it_is_used():
    files = {
        "server.js": """
            const express = require('express');
            const gate = (req, res, next) => { if (!req.session.id) return res.sendStatus(401); next(); };
            const greet = (req, res, next) => { if (!req.headers.authorization) return next(); gate(req, res, next); };
            const app = express();
            app.get('/hours', (req, res) => res.json(1));
            app.get('/news', greet, (req, res) => res.json(1));
            app.use('/loans', gate, require('./loans'));
            app.use(gate);
            app.get('/fines', (req, res) => res.json(1));
        """,
        "loans/index.js": """
            const shelf = require('express').Router();
            shelf.route('/:id').get((req, res) => res.json(1));
            shelf.delete('/', (req, res) => { if (req.user.role !== 'admin') return res.sendStatus(403); });
            module.exports = shelf;
        """,
    }
    assert set(routes_of(files)) >= {
        "`DELETE /loans` (admin)",
        "`GET /fines` (authenticated)",
        "`GET /hours` (no login seen)",
        "`GET /loans/:id` (authenticated)",
        "`GET /news` (login unknown)",
    }


def test_fastify_plugins_take_their_prefix_and_hooks():
    files = {
        "loans.ts": """
            export default async function loans(scope) {
              scope.addHook('onRequest', async (request) => { await request.jwtVerify(); });
              scope.get('/due', async () => 1);
            }
        """,
        "main.ts": """
            import Fastify from 'fastify';
            import loans from './loans';
            const site = Fastify();
            site.register(loans, { prefix: '/loans' });
        """,
    }
    assert routes_of(files) == ["`GET /loans/due` (authenticated)"]


def test_nest_global_guards_and_their_waiver():
    files = {
        "main.ts": """
            import { APP_GUARD, NestFactory } from '@nestjs/core';
            class Door { canActivate(context) { if (!context.ticket) throw new UnauthorizedException(); return true; } }
            @Module({ providers: [{ provide: APP_GUARD, useClass: Door }] }) class App {}
            NestFactory.create(App).then((app) => app.setGlobalPrefix('api'));
        """,
        "loans.ts": """
            @Controller('loans')
            export class Loans {
              @Get() all() {}
              @Public() @Get('hours') hours() {}
              @Roles(Role.Admin) @Delete(':id') purge() {}
            }
        """,
    }
    assert routes_of(files) == [
        "`DELETE /api/loans/:id` (admin)",
        "`GET /api/loans/hours` (no login seen)",
        "`GET /api/loans` (authenticated)",
    ]


def test_files_as_routes_with_wrappers():
    files = {
        "package.json": '{"dependencies": {"next": "15", "@remix-run/node": "2"}}',
        "lib/gate.ts": """
            export const gated = (inner) => async (request) => {
              if (!(await whoIs(request))) return new Response(null, { status: 401 });
              return inner(request);
            };
        """,
        "app/(desk)/loans/[id]/route.ts": """
            import { gated } from '../../../../lib/gate';
            export const POST = gated(async () => 1);
        """,
        "pages/api/hours/index.ts": "export default function hours(req, res) { res.json(1); }",
        "app/routes/_desk.fines.$id.tsx": "export async function loader({ request }) { await requireUserId(request); }",
    }
    assert routes_of(files) == [
        "`/api/hours` (no login seen)",
        "`/fines/:id` (authenticated)",
        "`POST /loans/[id]` (authenticated)",
    ]


def test_rails_routes_and_filters():
    files = {
        "config/routes.rb": """
            Rails.application.routes.draw do
              resources :loans, only: %i[index show] do
                member { post :renew }
              end
              namespace(:desk) { get "fines/all" => "fines#index" }
            end
        """,
        "app/controllers/application_controller.rb": """
            class ApplicationController < ActionController::Base
              before_action :gate
              private
              def gate
                redirect_to login_path unless current_user
              end
            end
        """,
        "app/controllers/loans_controller.rb": """
            class LoansController < ApplicationController
              skip_before_action :gate, only: :index
              def index; end
              def renew; end
            end
        """,
        "app/controllers/desk/fines_controller.rb": """
            class Desk::FinesController < ApplicationController
              before_action { head :not_found unless current_user.admin? }
              def index; end
            end
        """,
    }
    assert routes_of(files) == [
        "`GET /desk/fines/all` (admin)",
        "`GET /loans` (no login seen)",
        "`POST /loans/:id/renew` (authenticated)",
    ]


@pytest.mark.parametrize(
    ("macro", "skipped"),
    [
        ("", "no login seen"),
        ("check_authorization unless: :devise_controller?", "no login seen"),
        ("skip_authorization_check", "no login seen"),
        ("load_and_authorize_resource", "login unknown"),
        ("before_action :authenticate_member!", "authenticated"),
    ],
)
def test_rails_skips_its_login_beside_checks_of_rights(macro, skipped):
    files = {
        "config/routes.rb": "Rails.application.routes.draw do\n  resources :loans\nend",
        "app/controllers/application_controller.rb": f"""
            class ApplicationController < ActionController::Base
              before_action :authenticate_user!
              {macro}
            end
        """,
        "app/controllers/loans_controller.rb": """
            class LoansController < ApplicationController
              skip_before_action :authenticate_user!, only: :index
              def index; end
              def show; end
            end
        """,
    }
    assert routes_of(files) == ["`GET /loans/:id` (authenticated)", f"`GET /loans` ({skipped})"]


@pytest.mark.parametrize(("test", "is_login"), [("siteConfig.auth.closed", False), ("!ctx.auth.user", True)])
def test_a_refusal_by_a_setting_is_no_login(test, is_login):
    source = f"""
        import {{ initTRPC, TRPCError }} from "@trpc/server";
        import siteConfig from "./site";
        const t = initTRPC.create();
        export const members = t.router({{
          join: t.procedure.mutation(({{ ctx }}) => {{
            if ({test}) throw new TRPCError({{ code: "FORBIDDEN" }});
          }}),
        }});
    """
    (entry,) = Project.of(snapshot_of({"members.ts": source})).entries.all()
    assert (entry.route.access is Access.LOGIN) == is_login


def test_laravel_groups_and_resources():
    files = {
        "routes/api.php": """<?php
            use App\\Http\\Controllers\\LoanController;
            use Illuminate\\Support\\Facades\\Route;
            Route::middleware('auth:sanctum')->prefix('v1')->group(function () {
                Route::apiResource('loans', LoanController::class);
                Route::post('purge', [LoanController::class, 'purge'])->middleware('role:admin');
            });
        """,
        "app/Http/Controllers/LoanController.php": """<?php
            namespace App\\Http\\Controllers;
            class LoanController { public function show($id) {} public function purge() {} }
        """,
    }
    assert routes_of(files) == ["`GET /api/v1/loans/{id}` (authenticated)", "`POST /api/v1/purge` (admin)"]


def test_spring_security_rules_in_their_order():
    files = {
        "src/Rules.java": """
            class Rules {
                Object chain(HttpSecurity http) {
                    return http.authorizeHttpRequests(rules -> rules
                        .requestMatchers(HttpMethod.GET, "/loans/hours").permitAll()
                        .requestMatchers("/loans/desk/**").hasRole("ADMIN")
                        .anyRequest().authenticated()).build();
                }
            }
        """,
        "src/Loans.java": """
            @RestController @RequestMapping("/loans")
            class Loans {
                @GetMapping("/hours") int hours() { return 1; }
                @RequestMapping(value = "/hours", method = RequestMethod.PUT) int setHours() { return 1; }
                @PostMapping("/desk/purge") int purge() { return 1; }
            }
        """,
    }
    assert routes_of(files) == [
        "`GET /loans/hours` (no login seen)",
        "`POST /loans/desk/purge` (admin)",
        "`PUT /loans/hours` (authenticated)",
    ]


def test_a_jax_rs_filter_guards_all_but_the_marked():
    source = """
        class Door implements ContainerRequestFilter {
            public void filter(ContainerRequestContext asked) {
                if (asked.getSecurityContext().getUserPrincipal() == null) {
                    if (!method.isAnnotationPresent(PermitAll.class)) throw new NotAuthorizedException(401);
                }
            }
        }
        @Path("loans")
        class Loans {
            @GET public int all() { return 1; }
            @PermitAll @GET @Path("hours") public int hours() { return 1; }
        }
    """
    assert routes_of({"src/Loans.java": source}) == [
        "`GET /loans/hours` (no login seen)",
        "`GET /loans` (authenticated)",
    ]


def test_ktor_blocks_across_functions():
    source = """
        import io.ktor.server.routing.*
        fun Route.loans() { route("/loans") { get("/due") { call.respond(1) } } }
        fun Application.site() { routing { authenticate("jwt") { route("/v1") { loans() } } } }
    """
    assert routes_of({"src/Site.kt": source}) == ["`GET /v1/loans/due` (authenticated)"]


def test_asp_net_groups_and_inherited_marks():
    source = """
        var app = builder.Build();
        var desk = app.MapGroup("/desk").RequireAuthorization();
        desk.MapGet("/fines", () => 1);
        desk.MapGet("/hours", () => 1).AllowAnonymous();
        [Authorize(Roles = "Admin")] [Route("api/[controller]")]
        public class Base : ControllerBase { }
        public class LoansController : Base { [HttpDelete("{id}")] public void Purge(int id) { } }
    """
    assert routes_of({"Program.cs": source}) == [
        "`DELETE /api/Loans/{id}` (admin)",
        "`GET /desk/fines` (authenticated)",
        "`GET /desk/hours` (no login seen)",
    ]


def test_go_groups_through_parameters_and_callbacks():
    source = """package main
        import ("net/http"; "github.com/gin-gonic/gin"; "github.com/go-chi/chi/v5"; "github.com/go-chi/jwtauth")
        func door(c *gin.Context) { if c.GetHeader("X") == "" { c.AbortWithStatus(http.StatusUnauthorized) } }
        func due(c *gin.Context) {}
        func hours(c *gin.Context) {}
        func fines(w http.ResponseWriter, r *http.Request) {}
        func loans(desk *gin.RouterGroup) { desk.GET("/due", due) }
        func main() {
            site := gin.Default()
            site.GET("/hours", hours)
            loans(site.Group("/loans", door))
            other := chi.NewRouter()
            other.Route("/desk", func(inner chi.Router) {
                inner.Use(jwtauth.Authenticator); inner.Post("/fines", fines) })
        }
    """
    assert set(routes_of({"main.go": source})) >= {
        "`GET /hours` (no login seen)",
        "`GET /loans/due` (authenticated)",
        "`POST /desk/fines` (authenticated)",
    }


def test_axum_layers_guard_only_earlier_routes():
    source = """
        use axum::{middleware::from_fn, routing::get, Router};
        async fn door(request: Request, next: Next) -> Result<Response, StatusCode> {
            if request.headers().get("x").is_none() { return Err(StatusCode::UNAUTHORIZED); }
            Ok(next.run(request).await)
        }
        async fn due() {}
        async fn hours() {}
        fn loans() -> Router {
            Router::new().route("/due", get(due)).route_layer(from_fn(door)).route("/hours", get(hours)) }
        fn site() -> Router { Router::new().nest("/loans", loans()) }
    """
    assert routes_of({"src/main.rs": source}) == [
        "`GET /loans/due` (authenticated)",
        "`GET /loans/hours` (login unknown)",
    ]


def test_a_handler_that_knows_its_caller_is_not_shown_open():
    source = """
        from flask import Flask, g
        from company import auth
        app = Flask(__name__)

        @app.get("/mine")
        def mine(): return g.user.loans
    """
    assert routes_of({"app.py": source}) == ["`GET /mine` (login unknown)"]


CHECKED = "const session = await getServerSession(req); if (!session) return res.status(401).end(); return work();"


@pytest.mark.parametrize(
    ("body", "login"),
    [
        (f"if (req.method === 'GET') {{ {CHECKED} }} else {{ res.status(405).end(); }}", "authenticated"),
        (f"if (req.method === 'GET') {{ {CHECKED} }} res.status(405).end();", "authenticated"),
        (f"switch (req.method) {{ case 'GET': {CHECKED} default: res.status(405).end(); }}", "authenticated"),
        (f"if (req.method === 'PUT') {{ {CHECKED} }} else {{ return work(); }}", "login unknown"),
        (f"if (req.method === 'PUT') {{ {CHECKED} }} return work();", "login unknown"),
    ],
)
def test_a_handler_that_tells_verbs_apart(body, login):
    handler = f"export default async function handle(req: NextApiRequest, res: NextApiResponse) {{ {body} }}"
    files = {"package.json": '{"dependencies": {"next": "*"}}', "pages/api/kilns.ts": handler}
    assert routes_of(files) == [f"`/api/kilns` ({login})"]


def test_a_handler_among_the_options_of_a_wrapper():
    files = {
        "package.json": '{"dependencies": {"next": "15"}}',
        "app/loans/route.ts": """
            import { served } from 'serving';
            export const POST = served({ quota: 5, handler: async () => 1 });
            export const PUT = served({ label: () => "loans" });
        """,
    }
    assert routes_of(files) == ["`/loans` (no login seen)"]


def test_a_view_that_is_told_of_routes_does_not_mount_them():
    files = {
        "site/urls.py": """
            from django.urls import include, path
            from schemas import Schema
            urlpatterns = [
                path("desk/", include("desk.urls")),
                path("about/api/schema/", Schema.as_view(urlconf="desk.urls")),
            ]
        """,
        "desk/urls.py": "from django.urls import path\nfrom . import views\nurlpatterns = [path('hour', views.hours)]",
        "desk/views.py": "def hours(request): return 1",
    }
    assert [each.split()[0] for each in routes_of(files)] == ["`/desk/hour`"]


def test_a_blueprint_that_a_redirect_names_is_not_mounted_under_it():
    source = """
        from flask import Blueprint
        old = Blueprint("old", __name__)
        shelves = Blueprint("shelves", __name__, url_prefix="/shelves")
        @shelves.get("/all")
        def every(): return 1
        old.add_url_rule("/shelves.cgi", "shelves", redirect_to(shelves, "every"))
    """
    assert [each.partition(" (")[0] for each in routes_of({"app.py": source})] == ["`GET /shelves/all`"]
